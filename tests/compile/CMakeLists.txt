# Few systems have a German locale installed, but most have what it is made from.
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
if(NOT EXISTS "${locales}")
    file(MAKE_DIRECTORY "${locales}")
    execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 "${locales}/de_DE" OUTPUT_QUIET ERROR_QUIET)
endif()
add_compile_definitions(LOCALES="${locales}")

oclet_add_test_programs(compile)

# These make raw calls as well.
foreach(name adopt config)
    target_link_libraries(compile_${name}_test PRIVATE -l:libOpenCL.so.1)
endforeach()
