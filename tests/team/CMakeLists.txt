oclet_add_test_programs(team)

include(../support/python.cmake)
oclet_find_python(python numpy PIL)
if(NOT python OR NOT TARGET example_mandelbrot OR NOT TARGET oclet_tool)
    message(NOTICE "The tests of the mandelbrot examples are left out: they need those, the tool, and python3 with NumPy "
                   "and Pillow (Debian: python3-numpy python3-pil)")
    return()
endif()
if(TARGET example_mandelbrot-mpi AND MPIEXEC_EXECUTABLE)
    set(launcher "OCLET_MPIRUN=${MPIEXEC_EXECUTABLE}")
endif()
oclet_add_test_scripts(team "${python}" "OCLET_EXAMPLES=${PROJECT_BINARY_DIR}/examples" ${launcher})
