if(OCLET_INSTALL)
    install(FILES completion.bash RENAME oclet DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions")
endif()

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "The man page is left out, as it is made by running the tool")
    return()
endif()
set(page "${PROJECT_BINARY_DIR}/tools/oclet/oclet.1")
add_custom_command(OUTPUT "${page}"
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/write-page.sh" "${page}" ${CMAKE_CROSSCOMPILING_EMULATOR}
            "$<TARGET_FILE:oclet_tool>"
    DEPENDS oclet_tool write-page.sh help-to-man.awk ending.1
    VERBATIM)
add_custom_target(oclet_man_page ALL DEPENDS "${page}")
if(OCLET_INSTALL)
    install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()
