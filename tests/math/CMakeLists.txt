if(NOT TARGET oclet::math)
    message(NOTICE "The tests of oclet-math are left out, as it is")
    return()
endif()

add_compile_definitions(LOCALES="${PROJECT_BINARY_DIR}/tests/compile/locales" HAS_FFT=$<TARGET_EXISTS:oclet_vkfft>)
add_library(math_test_support STATIC matrices.c)
target_link_libraries(math_test_support PUBLIC test_support oclet::math)
oclet_add_test_programs(math math_test_support)

# The routes and kernels of a GPU, CLBlast among them, run here too: see add_path_test in tests/algo.
function(add_gpu_test program group)
    oclet_add_test(math/${program}/local/${group} math_${program}_test ${ARGN})
    set_property(TEST math/${program}/local/${group} APPEND PROPERTY ENVIRONMENT
        OCLET_ALGO_PATH=local POCL_MAX_WORK_GROUP_SIZE=${group} POCL_WORK_GROUP_METHOD=cbs)
endfunction()

add_gpu_test(matrix 1024)
add_gpu_test(product 256)
add_gpu_test(product 12 halves)
set_tests_properties(math/product/local/256 math/product/local/12 PROPERTIES LABELS long)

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
if(TARGET oclet_vkfft)
    set(transform "OCLET_TRANSFORM=$<TARGET_FILE:math_transform>")
endif()
oclet_add_test_scripts(math "${python}" ${transform} ${example})
