# version-1.oclet was saved by Oclet 0.1.0 on the fake driver. It stands for users' files, so it is never made again.
add_compile_definitions(FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
oclet_add_test_programs(cache)
