# Each *_test.py runs the tool as a user would, with NumPy as the reference.
if(NOT TARGET oclet_tool)
    message(NOTICE "The tool's tests are left out, as the tool is")
    return()
endif()

# The first python3 on the path is often not the one that has NumPy.
if(NOT OCLET_PYTHON)
    string(REPLACE ":" ";" folders "$ENV{PATH}:/usr/bin")
    foreach(folder ${folders})
        execute_process(COMMAND "${folder}/python3" -c "import numpy" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
        if(failed EQUAL 0)
            set(OCLET_PYTHON "${folder}/python3" CACHE FILEPATH "A Python 3 that has NumPy" FORCE)
            break()
        endif()
    endforeach()
endif()
if(NOT OCLET_PYTHON)
    message(FATAL_ERROR "The tool's tests need python3 with NumPy (Debian: python3-numpy); or set OCLET_BUILD_TESTS=OFF")
endif()

add_library(tool_fake_machine MODULE fake_machine.c)
target_include_directories(tool_fake_machine PRIVATE ..)
target_include_directories(tool_fake_machine SYSTEM PRIVATE "${OCLET_OPENCL_INCLUDE_DIR}")
target_link_libraries(tool_fake_machine PRIVATE fake_opencl)

oclet_add_test_scripts(tool "${OCLET_PYTHON}" "OCLET_FAKE_MACHINE=$<TARGET_FILE:tool_fake_machine>")
