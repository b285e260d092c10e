if(NOT OCLET_INSTALL)
    message(NOTICE "The installation's tests are left out, as the install rules are")
    return()
endif()

# A library built with sanitizers can only be linked into a program that has them too.
set(flags "")
if(OCLET_SANITIZE)
    set(flags -fsanitize=${OCLET_SANITIZE})
endif()

set(parts "")
foreach(part gl picture)
    if(TARGET oclet::${part})
        string(APPEND parts " ${part}")
    endif()
endforeach()

# Never built: this gives the consumer's sources the compile commands that the linter needs.
add_library(install_consumers OBJECT EXCLUDE_FROM_ALL consumer/gl.c consumer/picture.c)
target_link_libraries(install_consumers PRIVATE oclet::oclet)

oclet_add_test(install/install "${CMAKE_COMMAND}" -E env
    "CMAKE=${CMAKE_COMMAND}" "PKG_CONFIG=${PKG_CONFIG_EXECUTABLE}" "NM=${CMAKE_NM}" "READELF=${CMAKE_READELF}"
    "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}"
    "CFLAGS=${flags}" "PARTS=${parts}"
    "OPENCL_HEADERS=${OCLET_OPENCL_INCLUDE_DIR}" "WITH_TOOL=$<TARGET_EXISTS:oclet_tool>"
    "BINDIR=${CMAKE_INSTALL_FULL_BINDIR}" "LIBDIR=${CMAKE_INSTALL_FULL_LIBDIR}"
    "INCLUDEDIR=${CMAKE_INSTALL_FULL_INCLUDEDIR}"
    sh "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" "${PROJECT_BINARY_DIR}")
