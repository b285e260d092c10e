# oclet_add_kernels(TARGET FILE.cl... [PREFIX name] [DEFINES NAME[=VALUE]...] [INCLUDE_DIRECTORIES folder...]
#                   [OPTIONS option...] [SKIP_BODIES])
#
# Runs `oclet gen` on each file, again whenever it or anything that it includes changes, so that TARGET and whatever
# links to it can #include "FILE.cl.h", or "PREFIX.cl.h". The keywords are that command's options, and the
# lists may hold generator expressions.
cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.21)

# Oclet's own generator if this machine can run it, or else one that is installed.
function(_oclet_find_generator result)
    if(TARGET oclet::gen AND NOT CMAKE_CROSSCOMPILING AND NOT OCLET_GENERATOR)
        set(${result} "$<TARGET_FILE:oclet::gen>" PARENT_SCOPE)
        return()
    endif()
    find_program(OCLET_GENERATOR oclet-gen NO_CMAKE_FIND_ROOT_PATH DOC "An oclet-gen that runs on this machine")
    if(NOT OCLET_GENERATOR)
        message(FATAL_ERROR "oclet_add_kernels needs the program oclet-gen, which is built only where libclang 14 or "
            "later is installed (Debian: libclang-dev), and not when cross-compiling. Install libclang and build Oclet "
            "again, or set OCLET_GENERATOR to an oclet-gen that runs on this machine.")
    endif()
    set(${result} "${OCLET_GENERATOR}" PARENT_SCOPE)
endfunction()

# Appends to `words` what gives FLAG before each of VALUES, once their generator expressions are evaluated. They pass
# through a property of STEP, so that a comma or a > in one stays text.
function(_oclet_append_flags target step flag values)
    string(MAKE_C_IDENTIFIER "OCLET${flag}" property)
    set_property(TARGET ${step} PROPERTY ${property} "${values}")
    set(joined "$<JOIN:$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${step},${property}>>,$<SEMICOLON>${flag}>")
    set(words ${words} "$<$<NOT:$<STREQUAL:${joined},>>:${flag}${joined}>" PARENT_SCOPE)
endfunction()

function(oclet_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg SKIP_BODIES PREFIX "DEFINES;INCLUDE_DIRECTORIES;OPTIONS")
    list(LENGTH arg_UNPARSED_ARGUMENTS file_count)
    if(CMAKE_VERSION VERSION_LESS 3.21)
        message(FATAL_ERROR "oclet_add_kernels needs CMake 3.21 or later")
    elseif(NOT TARGET ${target} OR file_count EQUAL 0)
        message(FATAL_ERROR "oclet_add_kernels takes a target that exists, and then at least one file")
    elseif(DEFINED arg_PREFIX AND file_count GREATER 1)
        message(FATAL_ERROR "oclet_add_kernels: each file needs a PREFIX, and so a call, of its own")
    endif()
    _oclet_find_generator(generator)

    set(include_folders "")
    foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
        if(NOT folder MATCHES "^\\$<")
            cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        endif()
        list(APPEND include_folders "${folder}")
    endforeach()
    set(switches "")
    if(arg_SKIP_BODIES)
        list(APPEND switches --skip-bodies)
    endif()
    if(DEFINED arg_PREFIX)
        list(APPEND switches "--prefix=${arg_PREFIX}")
    endif()

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
    foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        cmake_path(GET file FILENAME name)
        if(DEFINED arg_PREFIX)
            set(name "${arg_PREFIX}.cl")
        endif()
        string(MAKE_C_IDENTIFIER "${name}" step)
        set(step ${target}_${step})
        if(TARGET ${step})
            message(FATAL_ERROR "oclet_add_kernels: ${target} already has a header like ${name}.h; give ${file} a PREFIX")
        endif()
        # A target of its own, as a command can only be attached to those of the current directory.
        add_custom_target(${step} DEPENDS "${folder}/${name}.h")
        add_dependencies(${target} ${step})

        set(words ${switches})
        _oclet_append_flags(${target} ${step} -D "${arg_DEFINES}")
        _oclet_append_flags(${target} ${step} -I "${include_folders}")
        _oclet_append_flags(${target} ${step} --options= "${arg_OPTIONS}")
        add_custom_command(OUTPUT "${folder}/${name}.h"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
            COMMAND "${generator}" "${file}" -o "${folder}/${name}.h" --depfile "${folder}/${name}.d" ${words}
            # For make, CMake adds each depfile to this record of the last, where a deleted include would stay for ever.
            COMMAND "${CMAKE_COMMAND}" -E rm -f "CMakeFiles/${step}.dir/compiler_depend.internal"
            DEPENDS "${file}" "${generator}"
            DEPFILE "${folder}/${name}.d"
            COMMENT "Generating ${name}.h"
            COMMAND_EXPAND_LISTS VERBATIM)
    endforeach()

    get_target_property(type ${target} TYPE)
    set(scope PUBLIC)
    if(type STREQUAL "INTERFACE_LIBRARY")
        set(scope INTERFACE)
    endif()
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")
endfunction()

cmake_policy(POP)
