# oclet_add_example(NAME [LINK ...]) builds NAME.c, and copies NAME.cl beside it if there is one.
function(oclet_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
    add_executable(example_${name} ${name}.c)
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
    target_link_libraries(example_${name} PRIVATE oclet::oclet ${arg_LINK})
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl")
        configure_file(${name}.cl "${PROJECT_BINARY_DIR}/examples/${name}.cl" COPYONLY)
    endif()
endfunction()

# Those in this folder need only the core.
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source ${examples})
    cmake_path(GET source STEM name)
    oclet_add_example(${name} LINK m)
endforeach()

# One that needs more has a folder, and a CMakeLists.txt, of its own.
file(GLOB others CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(other ${others})
    cmake_path(GET other PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
