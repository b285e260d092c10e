oclet_add_test_programs(sort)
target_sources(sort_host_plan_test PRIVATE "${PROJECT_SOURCE_DIR}/src/algo/sort/plan.c")
target_include_directories(sort_host_plan_test PRIVATE "${PROJECT_SOURCE_DIR}/src")

# The kernels for GPUs run here too. PoCL really limits its groups as it is told; other drivers ignore the variable.
# PoCL 7.1 is refused this path unless it is told to use continuations (cbs).
function(add_limited_test program group)
    oclet_add_test(sort/${program}/local/${group} sort_${program}_test ${ARGN})
    set_property(TEST sort/${program}/local/${group} APPEND PROPERTY ENVIRONMENT
        OCLET_ALGO_PATH=local POCL_MAX_WORK_GROUP_SIZE=${group} POCL_WORK_GROUP_METHOD=cbs)
endfunction()

add_limited_test(boundary 64)
add_limited_test(boundary 12 short_rows keys_that_are_a_power_of_two_apart)
add_limited_test(boundary 1 short_rows keys_that_are_a_power_of_two_apart)
add_limited_test(strided 32 short_lines lines_of_a_group_each)
add_limited_test(order 64 segments_of_pairs by_a_comparator a_comparator_that_is_no_order_loses_nothing)
set_tests_properties(sort/order/local/64 sort/boundary/local/64 sort/boundary/local/12 sort/boundary/local/1 sort/strided/local/32
    PROPERTIES LABELS long)

# Saving a program makes PoCL build it twice.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT OCLET_CACHE=0)
