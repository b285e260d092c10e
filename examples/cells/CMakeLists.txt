oclet_add_example(cells LINK m)
# Its build folder already has the name that it would have beside the other examples.
set_target_properties(example_cells PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
configure_file(cells.cl cells.cl COPYONLY)
configure_file(cells.h cells.h COPYONLY)
