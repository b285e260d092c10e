set(CMAKE_CXX_STANDARD 20)
# Descriptors that leave fields out must be quiet under a user's own -Wextra.
add_compile_options(-Wmissing-field-initializers)
oclet_add_test_programs(cxx)

if(TARGET oclet::math)
    add_executable(cxx_math math.cpp)
    target_link_libraries(cxx_math PRIVATE test_support oclet::math)
    target_compile_definitions(cxx_math PRIVATE HAS_FFT=$<TARGET_EXISTS:oclet_vkfft>)
    oclet_add_test(cxx/math cxx_math)
    set_tests_properties(cxx/math PROPERTIES LABELS long)
else()
    message(NOTICE "The C++ tests of oclet-math are left out, as it is")
endif()

if(TARGET example_n_body)
    oclet_add_test(cxx/example example_n_body 256)
    set_tests_properties(cxx/example PROPERTIES LABELS long)
endif()
