# libFuzzer targets for everything here that reads outside input. Unlike the tests, they reach inside the code.
# `make fuzz` builds and runs them, as docs/testing.md describes.
option(OCLET_FUZZ "Build the fuzzers; needs clang" OFF)
add_custom_target(fuzzers)

# add_fuzzer(NAME [SOURCES ...] [LINK ...]). NAME.c is always compiled, so that it keeps up with the code that it calls.
function(add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
    if(OCLET_FUZZ)
        add_executable(fuzz_${name} ${name}.c ${arg_SOURCES})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
        add_dependencies(fuzzers fuzz_${name})
    else()
        add_library(fuzz_${name} OBJECT ${name}.c)
    endif()
    target_include_directories(fuzz_${name} PRIVATE .. "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}"
        $<TARGET_PROPERTY:oclet,INTERFACE_INCLUDE_DIRECTORIES>)
    target_link_libraries(fuzz_${name} PRIVATE ${arg_LINK} m)
    target_compile_definitions(fuzz_${name} PRIVATE
        _GNU_SOURCE CL_USE_DEPRECATED_OPENCL_1_2_APIS FAKE_DRIVER="$<TARGET_FILE:fake_opencl>")
endfunction()

foreach(name saved include selector bitcode kernel expression rewriting tuning extensions)
    add_fuzzer(${name} SOURCES $<TARGET_OBJECTS:oclet_objects> LINK fake_opencl Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

if(TARGET oclet::picture)
    add_fuzzer(picture LINK oclet::picture)
endif()

if(TARGET oclet_tool)
    set(tool_parts argument.c array.c json.c npy.c npy_header.c number.c output.c printable.c reorder.c source.c
        tool.c record/compare.c record/confirm.c record/propose.c record/record.c
        devices/property.c devices/property_table.c)
    list(TRANSFORM tool_parts PREPEND "${PROJECT_SOURCE_DIR}/tools/oclet/")
    foreach(name npy command_line property)
        add_fuzzer(${name} SOURCES ${tool_parts} LINK oclet_helpers oclet::oclet PkgConfig::tool_libraries)
    endforeach()
endif()
