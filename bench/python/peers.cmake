# peer.c is no part of the program: compare.py loads it.
set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/peer.c" PROPERTIES HEADER_FILE_ONLY ON)
add_subdirectory("${CMAKE_CURRENT_LIST_DIR}")
