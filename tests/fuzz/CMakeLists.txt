# libFuzzer targets for the library's two readers. Unlike the tests, they reach inside it.
#
#   CC=clang CXX=clang++ cmake -B build-fuzz -DOCLET_FUZZ=ON -DOCLET_SANITIZE=fuzzer-no-link,address,undefined
#   cmake --build build-fuzz --target fuzz_saved fuzz_include
#   mkdir corpus && cp tests/cache/version-1.oclet corpus && build-fuzz/tests/fuzz/fuzz_saved corpus
#   build-fuzz/tests/fuzz/fuzz_include -dict=tests/fuzz/include.dict
option(OCLET_FUZZ "Build the fuzzers; needs clang" OFF)

# Always compiled, so that they keep up with the code that they call.
foreach(name saved include)
    add_library(fuzz_${name}_objects OBJECT ${name}.c)
    target_include_directories(fuzz_${name}_objects PRIVATE .. "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(fuzz_${name}_objects PRIVATE oclet::oclet)
    target_compile_definitions(fuzz_${name}_objects PRIVATE
        CL_USE_DEPRECATED_OPENCL_1_2_APIS FAKE_DRIVER="$<TARGET_FILE:fake_opencl>")
    if(OCLET_FUZZ)
        add_executable(fuzz_${name} $<TARGET_OBJECTS:fuzz_${name}_objects> $<TARGET_OBJECTS:oclet_objects>)
        target_link_libraries(fuzz_${name} PRIVATE fake_opencl Threads::Threads ${CMAKE_DL_LIBS} m)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    endif()
endforeach()
