# The cache is off, as PoCL compiles each kernel once more to fill it.
if(TARGET example_cells)
    oclet_add_test(docs/cells "${CMAKE_COMMAND}" -E env OCLET_CACHE=0
        "${CMAKE_COMMAND}" -E chdir "$<TARGET_FILE_DIR:example_cells>" "$<TARGET_FILE:example_cells>" 1)
endif()

include(../support/python.cmake)
oclet_find_python(python unittest)
if(NOT python OR NOT TARGET oclet_tool)
    message(NOTICE "The manual's tests are left out: they need the tool and python3")
    return()
endif()

oclet_add_test_scripts(docs "${python}" "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" OCLET_CACHE=0
    "OCLET_SANITIZE=${OCLET_SANITIZE}" "OCLET_LIBRARY=$<TARGET_FILE:oclet>" "OCLET_HAS_GEN=$<TARGET_EXISTS:oclet::gen>"
    "OPENCL_HEADERS=${OCLET_OPENCL_INCLUDE_DIR}")
