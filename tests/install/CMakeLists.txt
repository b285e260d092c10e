if(NOT OCLET_INSTALL)
    message(NOTICE "The installation's tests are left out, as the install rules are")
    return()
endif()

# A library built with sanitizers can only be linked into a program that has them too.
set(flags "")
if(OCLET_SANITIZE)
    set(flags -fsanitize=${OCLET_SANITIZE})
endif()

# Never built: this gives the users' sources the compile commands that the linter needs.
file(GLOB consumers CONFIGURE_DEPENDS consumer/*.c)
add_library(install_consumers OBJECT EXCLUDE_FROM_ALL ${consumers} ../../starter/main.c)
target_link_libraries(install_consumers PRIVATE oclet::oclet)
if(TARGET oclet::gen)
    add_library(starter_headers INTERFACE)
    oclet_add_kernels(starter_headers ../../starter/motion.cl)
    add_dependencies(generated_headers starter_headers)
    target_link_libraries(install_consumers PRIVATE starter_headers)
endif()

set(parts "")
foreach(part ${optional_parts})
    if(TARGET oclet::${part})
        string(APPEND parts " ${part}")
    endif()
endforeach()

foreach(name install package embed)
    oclet_add_test(install/${name} "${CMAKE_COMMAND}" -E env
        "CMAKE=${CMAKE_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}" "PKG_CONFIG=${PKG_CONFIG_EXECUTABLE}"
        "NM=${CMAKE_NM}" "READELF=${CMAKE_READELF}" "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}"
        "CFLAGS=${flags}" "PARTS=${parts}" "OPENCL_HEADERS=${OCLET_OPENCL_INCLUDE_DIR}"
        "WITH_TOOL=$<TARGET_EXISTS:oclet_tool>" "WITH_GEN=$<TARGET_EXISTS:oclet_gen>"
        "BINDIR=${CMAKE_INSTALL_FULL_BINDIR}" "LIBDIR=${CMAKE_INSTALL_FULL_LIBDIR}"
        "INCLUDEDIR=${CMAKE_INSTALL_FULL_INCLUDEDIR}"
        sh "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh" "${PROJECT_BINARY_DIR}")
endforeach()
set_tests_properties(install/install install/package PROPERTIES RESOURCE_LOCK install_manifest)
