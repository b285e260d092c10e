# Every tests/SUBJECT/*_test.c or .cpp is one program and one CTest test, named SUBJECT/NAME. They use only the public
# API. Those named fake_* run on the fake driver, and the rest on the device that OCLET_DEVICE selects.
#
# Those named fake_* or host_* need no driver. They have the label driver-free, and the target driver_free_tests.
enable_language(CXX)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET GLOBAL cmocka)

add_custom_target(driver_free_tests)
add_subdirectory(fake)

oclet_glob_sources(support_sources support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC oclet::oclet PkgConfig::cmocka Threads::Threads m)
target_compile_definitions(test_support PUBLIC
    $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> FAKE_DRIVER_FOLDER="$<TARGET_FILE_DIR:fake_opencl>")

# These compile much, so `make test` leaves them to `make test-drivers`. Unlike `long` ones, they run on each driver.
set(slow_tests algo/boundary algo/shape algo/table install/embed math/matrix/local/1024 math/numpy math/tensor
    picture/filter sort/order sort/strided sort/types source/include)

# oclet_add_test(NAME COMMAND...) gives any test the time limit and the environment that all share.
function(oclet_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    # LeakSanitizer's own tracking of thread-local storage can crash once LLVM is loaded.
    set(environment
        "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache"
        "LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/leaks.supp:print_suppressions=0:intercept_tls_get_addr=0")
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment}")
    if(name IN_LIST slow_tests)
        set_tests_properties(${name} PROPERTIES LABELS slow)
    endif()
endfunction()

function(oclet_add_driver_free_test name target)
    oclet_add_test(${name} ${target})
    set_tests_properties(${name} PROPERTIES LABELS driver-free)
    add_dependencies(driver_free_tests ${target})
endfunction()

# oclet_add_test_programs(SUBJECT [libraries...])
function(oclet_add_test_programs subject)
    oclet_glob_sources(sources
        "${PROJECT_SOURCE_DIR}/tests/${subject}/*_test.c" "${PROJECT_SOURCE_DIR}/tests/${subject}/*_test.cpp")
    foreach(source ${sources})
        cmake_path(GET source STEM stem)
        add_executable(${subject}_${stem} "${source}")
        target_link_libraries(${subject}_${stem} PRIVATE test_support ${ARGN})
        if(stem MATCHES "^fake_")
            target_link_libraries(${subject}_${stem} PRIVATE fake_driver)
        endif()
        string(REGEX REPLACE "_test$" "" name "${stem}")
        if(stem MATCHES "^(fake|host)_")
            oclet_add_driver_free_test(${subject}/${name} ${subject}_${stem})
        else()
            oclet_add_test(${subject}/${name} ${subject}_${stem})
        endif()
    endforeach()
endfunction()

# oclet_add_test_scripts(SUBJECT PYTHON [VARIABLE=value...]) runs each *_test.py, with the tool in OCLET_TOOL.
function(oclet_add_test_scripts subject python)
    file(GLOB scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/${subject}/*_test.py")
    foreach(script ${scripts})
        string(REGEX REPLACE "^.*/(.*)_test.py$" "\\1" name "${script}")
        oclet_add_test(${subject}/${name} "${CMAKE_COMMAND}" -E env "OCLET_TOOL=$<TARGET_FILE:oclet_tool>" ${ARGN}
            "${python}" -B "${script}" --verbose)
    endforeach()
endfunction()

# A subject that needs more than that has a CMakeLists.txt of its own.
file(GLOB subjects CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
list(REMOVE_ITEM subjects CMakeLists.txt fake support)
foreach(subject ${subjects})
    file(GLOB driver_free "${subject}/fake_*_test.c" "${subject}/host_*_test.c")
    list(FILTER driver_free EXCLUDE REGEX "_posix_test")
    if(WIN32 AND NOT driver_free) # the rest need POSIX tools
        continue()
    elseif(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${subject}/CMakeLists.txt")
        add_subdirectory(${subject})
    else()
        oclet_add_test_programs(${subject})
    endif()
endforeach()
