add_library(bench_python_peer MODULE peer.c)
set_target_properties(bench_python_peer PROPERTIES OUTPUT_NAME peer PREFIX "")
target_link_libraries(bench_python_peer PRIVATE oclet::oclet_static)
