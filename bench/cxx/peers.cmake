set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/calls.cpp" PROPERTIES COMPILE_OPTIONS -std=c++20)

# The programs whose compiling is timed end in .cc, which keeps them out of this one.
list(GET Boost_INCLUDE_DIRS 0 boost_headers)
set_property(SOURCE "${CMAKE_CURRENT_LIST_DIR}/compiling.c" PROPERTY COMPILE_DEFINITIONS
    CXX_PATH="${CMAKE_CXX_COMPILER}" PROJECT_FOLDER="${PROJECT_SOURCE_DIR}"
    OPENCL_HEADERS="${OCLET_OPENCL_INCLUDE_DIR}" BOOST_HEADERS="${boost_headers}")
