pkg_check_modules(clblast QUIET IMPORTED_TARGET GLOBAL clblast>=1.5.3)
find_path(OCLET_VKFFT_INCLUDE_DIR vkFFT.h DOC "VkFFT 1.2.26, a header")
if(OCLET_VKFFT_INCLUDE_DIR)
    # fft/recorder.h stands in for exactly the OpenCL calls that this version makes.
    file(STRINGS "${OCLET_VKFFT_INCLUDE_DIR}/vkFFT.h" vkfft_version REGEX "return 10226;" LIMIT_COUNT 1)
endif()
if(NOT clblast_FOUND OR NOT vkfft_version OR WIN32)
    message(NOTICE "oclet-math is left out: it needs POSIX, CLBlast 1.5.3 or later, and VkFFT 1.2.26 "
                   "(Debian: libclblast-dev libvkfft-dev)")
    return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c")
oclet_embed("${embedded}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/fft/real.cl")

# By its path, so that a project which uses the installed archive has nothing more to find.
oclet_add_library(oclet-math math SOURCES ${sources} "${embedded}" ../base/embedded.c LINK ${clblast_LINK_LIBRARIES} m)
target_include_directories(oclet-math_objects SYSTEM PRIVATE ${clblast_INCLUDE_DIRS} "${OCLET_VKFFT_INCLUDE_DIR}")
# VkFFT runs only while a plan is made, and spends that time in the C library; optimising it would only slow the build. It converts
# 2^64 to an integer, and copes with any result.
set_source_files_properties(fft/vkfft.c
    PROPERTIES COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE;-fno-sanitize=float-cast-overflow")
oclet_add_pkg_config(oclet-math DESCRIPTION "Matrices and Fourier transforms on OpenCL devices"
    REQUIRES oclet REQUIRES_PRIVATE clblast LIBS_PRIVATE -lm)
