if(NOT TARGET oclet::gl)
    message(NOTICE "The OpenGL tests are left out, as oclet-gl is")
    return()
endif()

add_library(gl_test_support STATIC support.c "${PROJECT_SOURCE_DIR}/examples/particles/headless.c")
target_include_directories(gl_test_support PUBLIC "${PROJECT_SOURCE_DIR}/examples/particles")
target_link_libraries(gl_test_support PUBLIC test_support oclet::gl PkgConfig::epoxy)
oclet_add_test_programs(gl gl_test_support)

if(TARGET example_particles)
    target_compile_definitions(gl_particles_test PRIVATE EXAMPLE_FOLDER="$<TARGET_FILE_DIR:example_particles>")
    target_link_libraries(gl_particles_test PRIVATE oclet::picture)
    add_dependencies(gl_particles_test example_particles)
endif()

include(../support/python.cmake)
oclet_find_python(python numpy PIL)
if(TARGET example_fractals AND python)
    oclet_add_test(gl/examples "${CMAKE_COMMAND}" -E env "OCLET_FRACTALS=$<TARGET_FILE:example_fractals>"
        "OCLET_MESH=$<TARGET_FILE:example_mesh>" "${python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py" --verbose)
else()
    message(NOTICE "The tests of fractals and mesh are left out: they need those, and python3 with NumPy and Pillow")
endif()
