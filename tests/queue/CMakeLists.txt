oclet_add_test_programs(queue)
target_link_libraries(queue_outside_test PRIVATE -l:libOpenCL.so.1)

# Python's json module is the reference for traces.
find_program(OCLET_PLAIN_PYTHON python3 REQUIRED)
add_executable(queue_observed observed.c)
target_link_libraries(queue_observed PRIVATE oclet::oclet)
oclet_add_test(queue/observe "${CMAKE_COMMAND}" -E env "OCLET_OBSERVED=$<TARGET_FILE:queue_observed>"
    "${OCLET_PLAIN_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/observe_test.py" --verbose)
