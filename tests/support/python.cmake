# oclet_find_python(RESULT MODULE...) sets RESULT to a Python that has the modules, or to nothing. It tries OCLET_PYTHON
# and then every python3 on the path, as the first is often not the one that has the system's packages.
set(OCLET_PYTHON "" CACHE FILEPATH "The Python 3 for the tests")

function(oclet_find_python result)
    string(REPLACE ":" "/python3;" candidates "$ENV{PATH}:/usr/bin/python3")
    list(JOIN ARGN ", " modules)
    foreach(python ${OCLET_PYTHON} ${candidates})
        execute_process(COMMAND "${python}" -c "import ${modules}" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
        if(failed EQUAL 0)
            set(${result} "${python}" PARENT_SCOPE)
            return()
        endif()
    endforeach()
    set(${result} "" PARENT_SCOPE)
endfunction()
