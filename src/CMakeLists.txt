# The core's layers, lowest first. A folder includes only from those before it.
set(layers base driver device queue memory program operation algo transfer team)

list(TRANSFORM layers APPEND /*.c OUTPUT_VARIABLE patterns)
oclet_glob_sources(sources ${patterns})
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c")
oclet_embed("${embedded}" "${CMAKE_CURRENT_SOURCE_DIR}" ${kernels})

oclet_add_library(oclet oclet SOURCES ${sources} "${embedded}" LINK Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(oclet_objects PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_include_directories(oclet_objects SYSTEM PRIVATE "${OCLET_XXHASH_INCLUDE_DIR}")
list(TRANSFORM CMAKE_DL_LIBS PREPEND " -l" OUTPUT_VARIABLE dl_flag)
oclet_add_pkg_config(oclet DESCRIPTION "${PROJECT_DESCRIPTION}" LIBS_PRIVATE "-pthread${dl_flag}")

# The core exports none of its helpers. The optional libraries and the tool take what they use from this archive of
# the core's own objects, which leaves out those that hold its state: errors, the log, locks and counted objects.
add_library(oclet_helpers STATIC EXCLUDE_FROM_ALL
    "$<FILTER:$<TARGET_OBJECTS:oclet_objects>,INCLUDE,/(base/(digest|file|memory|os[a-z0-9_]*|overlap|shape|text)|driver/quirks|operation/[a-z_]*)[.]c[.][a-z]+$>")
add_dependencies(oclet_helpers oclet_objects)
set_target_properties(oclet_helpers PROPERTIES LINKER_LANGUAGE C)
target_include_directories(oclet_helpers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(oclet_helpers PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
