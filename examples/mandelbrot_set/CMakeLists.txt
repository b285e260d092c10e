if(NOT TARGET oclet::picture)
    message(NOTICE "The mandelbrot examples are left out: they need oclet-picture")
    return()
endif()

# The kernel is built in, so that every rank has it, wherever it starts.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS render.cl)
file(READ render.cl bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT render.cl.inc CONTENT "${bytes}\n")

add_library(example_render OBJECT render.c settings.c)
target_include_directories(example_render PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(example_render PUBLIC oclet::picture)

oclet_add_example(mandelbrot LINK example_render)

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
    oclet_add_example(mandelbrot-mpi LINK example_render MPI::MPI_C)
else()
    message(NOTICE "The mandelbrot-mpi example is left out: it needs MPI (Debian: libopenmpi-dev)")
endif()
