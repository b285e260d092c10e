# CLBlast and VkFFT, called directly.
if(TARGET oclet::math)
    target_link_libraries(bench PRIVATE oclet::math PkgConfig::clblast)
    target_include_directories(bench SYSTEM PRIVATE "${OCLET_VKFFT_INCLUDE_DIR}")
    set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/fft_direct.c"
        PROPERTIES COMPILE_OPTIONS "-O1;-g0;-fno-sanitize=all")
else()
    file(GLOB math_sources "${CMAKE_CURRENT_LIST_DIR}/*.c")
    set_source_files_properties(${math_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()
