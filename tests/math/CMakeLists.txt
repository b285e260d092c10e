if(NOT TARGET oclet::math)
    message(NOTICE "The tests of oclet-math are left out, as it is")
    return()
endif()

add_compile_definitions(LOCALES="${PROJECT_BINARY_DIR}/tests/compile/locales")
add_library(math_test_support STATIC matrices.c)
target_link_libraries(math_test_support PUBLIC test_support oclet::math)
oclet_add_test_programs(math math_test_support)

include(../support/python.cmake)
oclet_find_python(python numpy PIL)
if(NOT python OR NOT TARGET oclet_tool)
    message(NOTICE "The tests of FFTs against NumPy are left out: they need the tool, and python3 with NumPy "
                   "and Pillow (Debian: python3-numpy python3-pil)")
    return()
endif()

add_executable(math_transform transform.c)
target_link_libraries(math_transform PRIVATE oclet::math)
if(TARGET example_lens_blur)
    set(example "OCLET_EXAMPLE=$<TARGET_FILE:example_lens_blur>")
endif()
oclet_add_test_scripts(math "${python}" "OCLET_TRANSFORM=$<TARGET_FILE:math_transform>" ${example})
