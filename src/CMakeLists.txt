# The core's layers, lowest first. A folder includes only from those before it.
set(layers base driver device queue memory program algo team)

list(TRANSFORM layers APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c")
oclet_embed("${embedded}" "${CMAKE_CURRENT_SOURCE_DIR}" ${kernels})

oclet_add_library(oclet oclet SOURCES ${sources} "${embedded}" LINK Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(oclet_objects PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_include_directories(oclet_objects SYSTEM PRIVATE "${OCLET_XXHASH_INCLUDE_DIR}")
oclet_add_pkg_config(oclet DESCRIPTION "${PROJECT_DESCRIPTION}" LIBS_PRIVATE "-pthread -ldl")
