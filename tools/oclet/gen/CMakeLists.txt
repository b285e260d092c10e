# oclet-gen, and the subcommand that starts it. OCLET_LLVM_ROOT chooses among several Clangs; the newest is the default.
file(GLOB roots /usr/lib/llvm-* /usr/lib/llvm/* /usr/lib64/llvm* /opt/homebrew/opt/llvm)
list(SORT roots COMPARE NATURAL ORDER DESCENDING)
find_path(OCLET_LLVM_ROOT include/clang-c/Index.h HINTS ${roots} PATHS ${CMAKE_PREFIX_PATH} /usr/local /usr
    NO_DEFAULT_PATH DOC "Where libclang is installed")
find_library(library clang HINTS "${OCLET_LLVM_ROOT}" PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH NO_CACHE)
# OpenCL C's built-in types are declared in a header that comes with the compiler.
file(GLOB headers "${OCLET_LLVM_ROOT}/lib*/clang/*/include/opencl-c-base.h")

if(NOT OCLET_LLVM_ROOT OR NOT library OR NOT headers)
    if(OCLET_BUILD_TOOL)
        message(NOTICE "'oclet gen' is left out: it needs libclang 14 or later (Debian: libclang-dev)")
    endif()
    return()
endif()
list(GET headers 0 header)
cmake_path(GET header PARENT_PATH header_folder)

# It follows includes with the core's own code, which the library does not export.
file(GLOB sources CONFIGURE_DEPENDS *.c check/*.c)
list(FILTER sources EXCLUDE REGEX "/subcommand.c$")
add_executable(oclet_gen ${sources} $<TARGET_OBJECTS:oclet_objects>)
add_executable(oclet::gen ALIAS oclet_gen)
set_target_properties(oclet_gen PROPERTIES
    OUTPUT_NAME oclet-gen EXPORT_NAME gen INSTALL_RPATH_USE_LINK_PATH ON OCLET_CLANG_HEADER "${header}")
target_compile_definitions(oclet_gen PRIVATE _GNU_SOURCE CLANG_HEADERS="${header_folder}")
target_include_directories(oclet_gen PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_include_directories(oclet_gen SYSTEM PRIVATE "${OCLET_OPENCL_INCLUDE_DIR}" "${OCLET_LLVM_ROOT}/include")
target_link_libraries(oclet_gen PRIVATE "${library}" $<TARGET_PROPERTY:oclet_objects,LINK_LIBRARIES> m)

if(NOT OCLET_BUILD_TOOL)
    set_target_properties(oclet_gen PROPERTIES EXCLUDE_FROM_ALL ON)
elseif(OCLET_INSTALL)
    install(TARGETS oclet_gen EXPORT oclet)
endif()
if(TARGET oclet_tool)
    set_target_properties(oclet_gen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:oclet_tool>")
    target_sources(oclet_tool PRIVATE subcommand.c)
    target_compile_definitions(oclet_tool PRIVATE HAS_GEN)
    add_dependencies(oclet_tool oclet_gen)
endif()
