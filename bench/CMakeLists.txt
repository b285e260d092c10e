# One program, from every C and C++ file here. Unlike the library, it links to OpenCL, to time the bare driver.
enable_language(CXX)
find_package(OpenCL REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(bench ${sources})
target_include_directories(bench PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src") # for base/util.h
target_compile_definitions(bench PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(bench PRIVATE oclet::oclet OpenCL::OpenCL m)

# A folder whose peers need more than that says so itself.
file(GLOB peers CONFIGURE_DEPENDS */peers.cmake)
foreach(file ${peers})
    include("${file}")
endforeach()
