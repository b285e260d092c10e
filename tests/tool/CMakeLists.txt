# Each *_test.py runs the tool as a user would, with NumPy as the reference.
if(NOT TARGET oclet_tool)
    message(NOTICE "The tool's tests are left out, as the tool is")
    return()
endif()

include(../support/python.cmake)
oclet_find_python(python numpy)
if(NOT python)
    message(FATAL_ERROR "The tool's tests need python3 with NumPy (Debian: python3-numpy); or set OCLET_BUILD_TESTS=OFF")
endif()

add_library(tool_fake_machine MODULE fake_machine.c)
target_include_directories(tool_fake_machine PRIVATE ..)
target_include_directories(tool_fake_machine SYSTEM PRIVATE "${OCLET_OPENCL_INCLUDE_DIR}")
target_link_libraries(tool_fake_machine PRIVATE fake_opencl)

oclet_add_test_scripts(tool "${python}" "OCLET_FAKE_MACHINE=$<TARGET_FILE:tool_fake_machine>"
    "OCLET_SANITIZE=${OCLET_SANITIZE}")
