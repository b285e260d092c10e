# One program, from every C and C++ file here. Unlike the library, it links to OpenCL, to time the bare driver.
enable_language(CXX)
find_package(OpenCL REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(bench ${sources})
target_include_directories(bench PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src") # for base/util.h
target_compile_definitions(bench PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(bench PRIVATE oclet::oclet OpenCL::OpenCL m)

# bench_link_if(TARGET LIBRARY...), in a peers.cmake, leaves that folder out unless the target exists.
function(bench_link_if target)
    if(TARGET ${target})
        target_link_libraries(bench PRIVATE ${ARGN})
    else()
        message(STATUS "The benchmarks of ${target} are left out, as it is")
        file(GLOB left_out "${CMAKE_CURRENT_LIST_DIR}/*.c")
        set_source_files_properties(${left_out} PROPERTIES HEADER_FILE_ONLY ON)
    endif()
endfunction()

# A folder whose peers need more than that says so itself.
file(GLOB peers CONFIGURE_DEPENDS */peers.cmake)
foreach(file ${peers})
    include("${file}")
endforeach()

set(tool_path "")
if(TARGET oclet_tool)
    add_dependencies(bench oclet_tool)
    set(tool_path "$<TARGET_FILE:oclet_tool>")
endif()
set_property(SOURCE subcommand.c PROPERTY COMPILE_DEFINITIONS TOOL_PATH="${tool_path}"
    $<$<TARGET_EXISTS:oclet::gen>:HAS_GEN>)
