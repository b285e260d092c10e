# The host knows only OpenCL. Each plug-in brings Oclet with it, shared or static.
find_library(OCLET_OPENCL_LOADER NAMES libOpenCL.so.1 OpenCL REQUIRED)
add_executable(plugin_host host.c)
target_include_directories(plugin_host SYSTEM PRIVATE "${OCLET_OPENCL_INCLUDE_DIR}")
target_link_libraries(plugin_host PRIVATE "${OCLET_OPENCL_LOADER}" PkgConfig::cmocka Threads::Threads ${CMAKE_DL_LIBS})

foreach(library oclet oclet_static)
    add_library(plugin_with_${library} MODULE plugin.c)
    target_link_libraries(plugin_with_${library} PRIVATE oclet::${library})
    oclet_add_test(plugin/${library} plugin_host $<TARGET_FILE:plugin_with_${library}>)
endforeach()
