oclet_add_test_programs(algo)
target_compile_definitions(algo_names_test PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}/src")
set_tests_properties(algo/pairing PROPERTIES LABELS long)

# The kernels for GPUs run here too. PoCL really limits its groups as it is told; other drivers ignore the variable.
# PoCL 7.1 is refused these paths unless it is told to use continuations (cbs).
function(add_path_test program path group)
    oclet_add_test(algo/${program}/${path}/${group} algo_${program}_test ${ARGN})
    set_property(TEST algo/${program}/${path}/${group} APPEND PROPERTY ENVIRONMENT
        OCLET_ALGO_PATH=${path} POCL_MAX_WORK_GROUP_SIZE=${group} POCL_WORK_GROUP_METHOD=cbs)
endfunction()

add_path_test(boundary sub-groups 256)
add_path_test(boundary local 64)
add_path_test(boundary local 12 sum scan_inclusive_and_in_place select_none_few_half_and_all)
add_path_test(boundary local 1 sum scan_inclusive_and_in_place select_none_few_half_and_all)
add_path_test(shape sub-groups 256 scan_a_few_long_columns)
add_path_test(shape local 64 evaluate reduce scan select_items)
add_path_test(bins local 16 search_matches_the_model histogram_matches_the_model scatter_matches_the_model)
add_path_test(segment local 64 reduce_by_starts reduce_by_keys scan_by_keys scan_by_starts bad_starts_fail_the_command
    the_first_bad_start_is_named wide_totals_of_short_and_long_segments starts_and_results_may_have_gaps
    unique_keys_and_their_counts a_sparse_matrix_times_a_vector)
add_path_test(segment local 32 a_sparse_matrix_times_a_vector
    wide_totals_of_short_and_long_segments) # short enough for Oclgrind
add_path_test(top local 16 few_match_the_model long_lines_are_shared_out many_of_a_long_line_match_the_model)
set_tests_properties(algo/boundary/local/64 algo/boundary/local/12 algo/boundary/local/1 algo/shape/local/64
    algo/bins/local/16 algo/segment/local/64 algo/top/local/16 PROPERTIES LABELS long)

if(TARGET example_conjugate_gradient)
    oclet_add_test(algo/example example_conjugate_gradient)
    oclet_add_test(algo/example/kmeans example_kmeans)
    set_tests_properties(algo/example/kmeans PROPERTIES LABELS long)
endif()

include(../support/python.cmake)
oclet_find_python(python numpy)
if(python AND TARGET example_transformer AND TARGET oclet_tool)
    oclet_add_test_scripts(algo "${python}" "OCLET_EXAMPLE=$<TARGET_FILE:example_transformer>")
    set_tests_properties(algo/transformer PROPERTIES LABELS long)
else()
    message(NOTICE "The test of examples/transformer is left out: it needs oclet-math, the tool, and python3 with NumPy")
endif()
