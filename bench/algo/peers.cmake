# The peers of the algorithms. Boost.Compute is always built in (*.cpp here). CUB, cuBLAS and cuRAND (*.cu in any folder)
# go into a module that the benchmark opens only on an NVIDIA card, so that it starts anywhere.
find_package(Boost REQUIRED)
target_link_libraries(bench PRIVATE Boost::headers ${CMAKE_DL_LIBS})

# nvcc is called directly: as a CMake language it would inherit warning and sanitizer flags that it does not know.
find_program(OCLET_NVCC nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
set(OCLET_CUDA_ARCH sm_90 CACHE STRING "The card that the CUDA peers are compiled for; newer ones can run them too")
if(NOT OCLET_NVCC)
    message(STATUS "nvcc was not found, so the benchmarks leave out CUB, cuBLAS and cuRAND")
    return()
endif()

file(GLOB cuda_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/*.cu")
set(cuda_objects "")
foreach(source ${cuda_sources})
    cmake_path(GET source STEM stem)
    add_custom_command(OUTPUT ${stem}.cu.o
        COMMAND "${OCLET_NVCC}" -std=c++17 -O2 -arch=${OCLET_CUDA_ARCH} -Xcompiler -fPIC -c "${source}" -o ${stem}.cu.o
        DEPENDS "${source}" "${CMAKE_CURRENT_LIST_DIR}/cuda_peer.h"
        VERBATIM)
    list(APPEND cuda_objects ${stem}.cu.o)
endforeach()
add_custom_command(OUTPUT cuda_peers.so
    COMMAND "${OCLET_NVCC}" -shared -arch=${OCLET_CUDA_ARCH} ${cuda_objects} -lcublas -lcurand -lcusparse -o cuda_peers.so
    DEPENDS ${cuda_objects}
    VERBATIM)
add_custom_target(cuda_peers DEPENDS cuda_peers.so)
add_dependencies(bench cuda_peers)
set_property(TARGET bench APPEND PROPERTY BUILD_RPATH "$ORIGIN")
