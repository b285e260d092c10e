set_property(SOURCE "${CMAKE_CURRENT_LIST_DIR}/checks.c" PROPERTY
    COMPILE_DEFINITIONS CHECKED_KERNELS="${CMAKE_CURRENT_LIST_DIR}/kernels.cl")
if(TARGET oclet_gen)
    add_dependencies(bench oclet_gen)
endif()
