if(NOT TARGET oclet::math)
    message(NOTICE "The tests of oclet-math are left out, as it is")
    return()
endif()

add_compile_definitions(LOCALES="${PROJECT_BINARY_DIR}/tests/compile/locales" HAS_FFT=$<TARGET_EXISTS:oclet_vkfft>)
add_library(math_test_support STATIC matrices.c)
target_link_libraries(math_test_support PUBLIC test_support oclet::math)
oclet_add_test_programs(math math_test_support)

# Clang stands in for the compiler of NVIDIA's driver.
find_program(OCLET_CLANG clang)
find_program(OCLET_PTXAS ptxas)
target_compile_definitions(math_fake_tensor_test PRIVATE
    CLANG="$<$<BOOL:${OCLET_CLANG}>:${OCLET_CLANG}>" PTXAS="$<$<BOOL:${OCLET_PTXAS}>:${OCLET_PTXAS}>")

# The routes and kernels of a GPU, CLBlast among them, run here too: see add_path_test in tests/algo.
function(add_gpu_test program group)
    oclet_add_test(math/${program}/local/${group} math_${program}_test ${ARGN})
    set_property(TEST math/${program}/local/${group} APPEND PROPERTY ENVIRONMENT
        OCLET_ALGO_PATH=local POCL_MAX_WORK_GROUP_SIZE=${group} POCL_WORK_GROUP_METHOD=cbs)
endfunction()

add_gpu_test(matrix 1024
    products_of_any_shape_and_layout_are_right_and_read_nothing_that_a_zero_multiplies
    a_17_by_33_times_a_33_by_5_is_right_in_double large_products_are_right_in_double
    a_matrix_times_a_vector_replaces_a_nan a_wide_product_is_not_padded_all_at_once a_result_may_be_write_only
    a_product_follows_its_wait_list_and_has_one_event threads_that_add_to_one_matrix_lose_nothing
    closing_a_context_frees_its_programs_and_leaves_others_working products_have_rows_in_the_profile)
add_gpu_test(product 256 halves floats complex_floats long_sums_are_right a_batch_of_large_products
    an_infinity_or_a_nan_reaches_only_its_own_row_or_column a_view_with_any_strides_is_a_matrix_that_can_be_turned_and_cut)
add_gpu_test(product 12 halves_are_summed_in_float_and_rounded_once
    an_infinity_or_a_nan_reaches_only_its_own_row_or_column)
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
