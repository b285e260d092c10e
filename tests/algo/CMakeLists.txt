oclet_add_test_programs(algo)

# The kernels for GPUs run here too. PoCL really limits its groups as it is told; other drivers ignore the variable.
foreach(setting local/64 local/12 local/1 sub-groups/256)
    cmake_path(GET setting PARENT_PATH path)
    cmake_path(GET setting FILENAME group)
    oclet_add_test(algo/boundary/${setting} algo_boundary_test)
    set_property(TEST algo/boundary/${setting} APPEND PROPERTY ENVIRONMENT
        OCLET_ALGO_PATH=${path} POCL_MAX_WORK_GROUP_SIZE=${group})
endforeach()

if(TARGET example_conjugate_gradient)
    oclet_add_test(algo/example example_conjugate_gradient)
endif()
