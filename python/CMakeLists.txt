# The package's modules. pyproject.toml has pip build them; `make lint` needs only their compile commands.
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.26)
    set(component Development.SABIModule)
    set(headers Python::SABIModule)
else()
    set(component Development.Module)
    set(headers Python::Module)
endif()
find_package(Python 3.11 COMPONENTS Interpreter ${component})
if(NOT TARGET ${headers})
    message(FATAL_ERROR "The Python package needs Python 3.11 or later, with its headers (Debian: python3-dev)")
endif()

# A shared library, and not a MODULE, so that one can link to another.
function(add_python_module name)
    add_library(python${name} SHARED ${ARGN})
    set_target_properties(python${name} PROPERTIES OUTPUT_NAME ${name} PREFIX "" SUFFIX .abi3.so
        C_VISIBILITY_PRESET hidden INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
    target_compile_definitions(python${name} PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
    target_compile_options(python${name} PRIVATE -Wno-pedantic) # a type's slots hold functions as void *
    target_include_directories(python${name} PRIVATE src "${PROJECT_SOURCE_DIR}/include")
    target_include_directories(python${name} SYSTEM PRIVATE "${OCLET_OPENCL_INCLUDE_DIR}")
    target_link_libraries(python${name} PRIVATE ${headers})
    if(NOT APPLE)
        target_link_options(python${name} PRIVATE LINKER:-Bsymbolic-functions)
    endif()
    install(TARGETS python${name} DESTINATION oclet COMPONENT python EXCLUDE_FROM_ALL)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/math_module.c$")
add_python_module(_core ${sources})
target_link_libraries(python_core PRIVATE oclet::oclet_static)
add_custom_target(python_modules DEPENDS python_core)

if(TARGET oclet-math)
    add_python_module(_math src/math_module.c)
    # By its file, as the target would bring a second copy of the core.
    add_dependencies(python_math oclet-math_static)
    target_link_libraries(python_math PRIVATE "$<TARGET_FILE:oclet-math_static>" python_core PkgConfig::clblast m)
    add_dependencies(python_modules python_math)
    # The wheel carries CLBlast, under the name that the module asks for.
    get_target_property(clblast PkgConfig::clblast INTERFACE_LINK_LIBRARIES)
    list(FILTER clblast INCLUDE REGEX "/libclblast[.]so$")
    if(clblast)
        file(REAL_PATH "${clblast}" clblast)
        install(FILES "${clblast}" DESTINATION oclet RENAME libclblast.so.1 COMPONENT python EXCLUDE_FROM_ALL)
    endif()
endif()
