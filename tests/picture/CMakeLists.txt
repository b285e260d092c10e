# The *_test.py files take Pillow, NumPy and zlib as their references.
if(NOT TARGET oclet::picture)
    message(NOTICE "The tests of oclet-picture are left out, as it is")
    return()
endif()
oclet_add_test_programs(picture oclet::picture)

include(../support/python.cmake)
oclet_find_python(python numpy PIL)
if(NOT python OR NOT TARGET oclet_tool)
    message(NOTICE "The tests of picture files and filters are left out: they need the tool, and python3 with NumPy and "
                   "Pillow (Debian: python3-numpy python3-pil)")
    return()
endif()

add_executable(picture_recode recode.c)
target_link_libraries(picture_recode PRIVATE oclet::picture)

oclet_add_test_scripts(picture "${python}" "OCLET_RECODE=$<TARGET_FILE:picture_recode>")
