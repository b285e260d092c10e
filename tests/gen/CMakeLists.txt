if(NOT TARGET oclet_tool OR NOT TARGET oclet::gen)
    message(NOTICE "The generator's tests are left out, as the generator is")
    return()
endif()

add_library(gen_headers INTERFACE)
oclet_add_kernels(gen_headers shapes.cl DEFINES SIDE=4)
# Generator expressions that give nothing, or a list, beside a value that would end one.
set_property(TARGET gen_headers PROPERTY WIDER_DEFINES "SIDE=LARGER" "LARGER=(2 > 1 ? 5 : (0, 1))")
oclet_add_kernels(gen_headers shapes.cl PREFIX wider DEFINES $<0:NOTHING> $<TARGET_PROPERTY:WIDER_DEFINES> "N=2>1"
    INCLUDE_DIRECTORIES $<0:nothing> OPTIONS $<0:-nothing>)
target_compile_options(gen_headers INTERFACE -Wno-psabi)
add_dependencies(generated_headers gen_headers)
oclet_add_kernels(gen_headers tunable.cl DEFINES GIVEN=2)
target_compile_definitions(gen_headers INTERFACE TUNABLE_PATH="${CMAKE_CURRENT_SOURCE_DIR}/tunable.cl")
oclet_add_test_programs(gen gen_headers)
target_compile_features(gen_class_test PRIVATE cxx_std_20)

# The scripts compile programs of their own, which need the library's sanitizers too.
set(flags "")
if(OCLET_SANITIZE)
    set(flags -fsanitize=${OCLET_SANITIZE})
endif()
include(../support/python.cmake)
oclet_find_python(python unittest)
if(NOT python)
    message(FATAL_ERROR "The generator's tests need python3; or set OCLET_BUILD_TESTS=OFF")
endif()
oclet_add_test_scripts(gen "${python}" "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" "CFLAGS=${flags}"
    "OCLET_LIBRARY=$<TARGET_FILE:oclet>" "OPENCL_HEADERS=${OCLET_OPENCL_INCLUDE_DIR}")
