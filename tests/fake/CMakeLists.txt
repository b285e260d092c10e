file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX /missing.c$)
add_library(fake_objects OBJECT ${sources} missing.c) # which must come last
set_target_properties(fake_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(fake_objects SYSTEM PRIVATE "${OCLET_OPENCL_INCLUDE_DIR}")
if(WIN32)
    target_compile_definitions(fake_objects PRIVATE
        PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP=PTHREAD_RECURSIVE_MUTEX_INITIALIZER)
endif()

# add_fake_driver(NAME [entry points to drop...])
function(add_fake_driver name)
    string(JOIN "; " hidden "*" ${ARGN})
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}.map")
    file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: cl*; fake_*; local: ${hidden}; };\n")
    add_library(${name} SHARED $<TARGET_OBJECTS:fake_objects>)
    set_target_properties(${name} PROPERTIES SUFFIX .so) # on Windows too, so that tests can name it
    target_link_libraries(${name} PRIVATE Threads::Threads)
    target_link_options(${name} PRIVATE "LINKER:--version-script=${script}" LINKER:-Bsymbolic
        $<$<PLATFORM_ID:Windows>:LINKER:--allow-multiple-definition>)
endfunction()

add_fake_driver(fake_opencl)

# A program that links this loads the fake even if it calls nothing in it.
add_library(fake_driver INTERFACE)
target_link_libraries(fake_driver INTERFACE -Wl,--no-as-needed,--undefined=fake_live_objects fake_opencl)

file(STRINGS "${PROJECT_SOURCE_DIR}/src/driver/calls.def" later_calls REGEX "^CALL.cl[A-Za-z]+, [23][0-9],")
string(REGEX MATCHALL "cl[A-Z][A-Za-z]+" later_calls "${later_calls}")
add_fake_driver(fake_opencl_1_2 ${later_calls})
add_fake_driver(fake_opencl_1_1 clEnqueueFillBuffer clEnqueueMarkerWithWaitList)
add_dependencies(fake_opencl fake_opencl_1_1 fake_opencl_1_2)
