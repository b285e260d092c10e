pkg_check_modules(glfw QUIET IMPORTED_TARGET glfw3)
if(NOT (TARGET oclet::gl AND TARGET oclet::picture AND glfw_FOUND))
    message(NOTICE "The particles example is left out: it needs oclet-gl, oclet-picture and GLFW (Debian: libglfw3-dev)")
    return()
endif()

oclet_add_example(particles LINK oclet::gl oclet::picture PkgConfig::epoxy PkgConfig::glfw m)
target_sources(example_particles PRIVATE headless.c)
# Its build folder already has the name that it would have beside the other examples.
set_target_properties(example_particles PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
configure_file(particles.cl particles.cl COPYONLY)
