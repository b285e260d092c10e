if(NOT TARGET oclet::math)
    message(NOTICE "The transformer example is left out: it needs oclet-math")
    return()
endif()

oclet_add_example(transformer LINK oclet::math)
# Its build folder already has the name that it would have beside the other examples.
set_target_properties(example_transformer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
