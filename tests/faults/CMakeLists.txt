# Faults are injected by the linker's --wrap, which needs the static libraries, and an ELF system.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wrap_system.c)
file(STRINGS wrap_system.c wrapped REGEX "^WRAP")
string(REGEX MATCHALL "WRAP[A-Z_]*\\([a-z0-9_]+" wrapped "${wrapped}")
list(TRANSFORM wrapped REPLACE "WRAP[A-Z_]*\\(" "LINKER:--wrap=")

add_library(faults OBJECT inject.c sweep.c wrap_driver.c wrap_system.c algorithms.c events.c memory.c programs.c
    team.c)
target_include_directories(faults PRIVATE "${PROJECT_SOURCE_DIR}/src") # for the list of driver calls
target_link_libraries(faults PRIVATE test_support)
target_link_options(faults INTERFACE ${wrapped} LINKER:--wrap=free LINKER:--wrap=dlsym)

add_executable(faults_fake_sweep fake_sweep_test.c)
target_include_directories(faults_fake_sweep PRIVATE "${PROJECT_SOURCE_DIR}/src") # for the log of a checked kernel
oclet_add_test(faults/fake_sweep faults_fake_sweep)

# On a real driver this takes minutes, so `make test` leaves it to `make test-drivers`.
add_executable(faults_sweep sweep_test.c)
oclet_add_test(faults/sweep faults_sweep)
set_tests_properties(faults/sweep PROPERTIES LABELS long TIMEOUT 1800)

add_executable(faults_load load_test.c)
oclet_add_test(faults/load faults_load)
oclet_add_test(faults/load/all faults_load)
set_property(TEST faults/load/all APPEND PROPERTY ENVIRONMENT LOAD_SECONDS=0)
set_tests_properties(faults/load/all PROPERTIES LABELS long DEPENDS faults/sweep) # which builds the same programs

if(TARGET oclet_gen)
    foreach(program faults_fake_sweep faults_load)
        target_compile_definitions(${program} PRIVATE GENERATOR="$<TARGET_FILE:oclet_gen>")
        add_dependencies(${program} oclet_gen)
    endforeach()
endif()

if(TARGET oclet::picture)
    target_sources(faults_fake_sweep PRIVATE pictures.c)
    target_compile_definitions(faults_fake_sweep PRIVATE HAS_PICTURE)
    target_link_libraries(faults_fake_sweep PRIVATE oclet::picture_static)
endif()

if(TARGET oclet::math)
    foreach(program faults_sweep faults_load)
        target_sources(${program} PRIVATE math.c)
        target_compile_definitions(${program} PRIVATE HAS_MATH HAS_FFT=$<TARGET_EXISTS:oclet_vkfft>)
        target_link_libraries(${program} PRIVATE oclet::math_static)
    endforeach()
    # A CPU reaches CLBlast only on a GPU's path.
    oclet_add_test(faults/sweep/local faults_sweep matrices)
    set_property(TEST faults/sweep/local APPEND PROPERTY ENVIRONMENT OCLET_ALGO_PATH=local POCL_WORK_GROUP_METHOD=cbs)
    set_tests_properties(faults/sweep/local PROPERTIES LABELS long)
endif()

if(TARGET oclet::gl)
    target_sources(faults_sweep PRIVATE opengl.c "${PROJECT_SOURCE_DIR}/examples/particles/headless.c")
    target_include_directories(faults_sweep PRIVATE "${PROJECT_SOURCE_DIR}/examples/particles")
    target_link_libraries(faults_sweep PRIVATE oclet::gl_static PkgConfig::epoxy)
endif()

# The static core must come before the shared one, which test_support brings.
target_link_libraries(faults_sweep PRIVATE faults oclet::oclet_static test_support)
target_link_libraries(faults_load PRIVATE faults oclet::oclet_static test_support)
target_link_libraries(faults_fake_sweep PRIVATE faults oclet::oclet_static test_support -Wl,--no-as-needed fake_opencl)
