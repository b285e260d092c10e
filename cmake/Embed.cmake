# oclet_embed(OUTPUT ROOT FILE...) writes a C file that defines embedded_files (src/base/embedded.h), naming each file
# by its path under ROOT. This same file, run as a script, does the writing.
if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(oclet_embed output root)
        add_custom_command(OUTPUT "${output}"
            COMMAND "${CMAKE_COMMAND}" "-Doutput=${output}" "-Droot=${root}" "-Dfiles=${ARGN}"
                    -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            DEPENDS ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            VERBATIM)
    endfunction()
    return()
endif()

set(table "")
foreach(path ${files})
    file(RELATIVE_PATH name "${root}" "${path}")
    file(READ "${path}" bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    string(APPEND table "    {\"${name}\", (const char[]){${bytes}0}},\n")
endforeach()
file(WRITE "${output}" "#include \"base/embedded.h\"\n\nconst embedded_file embedded_files[] = {\n${table}    {0},\n};\n")
