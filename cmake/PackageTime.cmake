# CPack reads this as it makes each package.

# A source archive leaves out build folders and, in a checkout, all that git ignores.
if(NOT CPACK_INSTALL_CMAKE_PROJECTS)
    set(top "${CPACK_OCLET_SOURCE_DIR}")
    set(ignored "")
    if(EXISTS "${top}/.git")
        execute_process(COMMAND git -c core.quotePath=off ls-files --others --ignored --exclude-standard --directory
            WORKING_DIRECTORY "${top}" OUTPUT_VARIABLE ignored)
    endif()
    string(REGEX REPLACE "/?\n" ";" ignored "${ignored}.git")
    list(TRANSFORM ignored PREPEND "${top}/")
    file(GLOB builds "${top}/*/CMakeCache.txt")
    list(TRANSFORM builds REPLACE "/CMakeCache.txt$" "")
    set(CPACK_IGNORE_FILES "")
    foreach(path ${ignored} ${builds} "${CPACK_OCLET_BINARY_DIR}")
        string(REGEX REPLACE "[][^$.*+?|()\\\\]" "\\\\\\0" pattern "${path}")
        list(APPEND CPACK_IGNORE_FILES "^${pattern}(/|$)")
    endforeach()
endif()

# oclet-gen reads one of Clang's headers, which libclang's own package does not bring.
if(CPACK_GENERATOR STREQUAL "DEB" AND CPACK_OCLET_CLANG_HEADER)
    file(REAL_PATH "${CPACK_OCLET_CLANG_HEADER}" header)
    execute_process(COMMAND dpkg-query --search "${header}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "^[^:,]+" owner "${owner}")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${owner}")
endif()
