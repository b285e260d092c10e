if(NOT TARGET oclet_gen)
    message(NOTICE "The tests of checked kernels are left out, as oclet-gen is")
    return()
endif()

oclet_add_test_programs(check)
get_property(programs DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
foreach(program ${programs})
    target_compile_definitions(${program} PRIVATE SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
    add_dependencies(${program} oclet_gen)
endforeach()

get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT "OCLET_GENERATOR=$<TARGET_FILE:oclet_gen>")
