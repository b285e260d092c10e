pkg_check_modules(clblast QUIET IMPORTED_TARGET GLOBAL clblast>=1.5.3)
if(NOT clblast_FOUND OR WIN32)
    message(NOTICE "oclet-math is left out: it needs POSIX, and CLBlast 1.5.3 or later (Debian: libclblast-dev)")
    return()
endif()

# fft/recorder.h stands in for exactly the OpenCL calls that these versions make.
find_path(OCLET_VKFFT_INCLUDE_DIR vkFFT.h DOC "The headers of VkFFT 1.2.26 or 1.3")
if(EXISTS "${OCLET_VKFFT_INCLUDE_DIR}/vkFFT.h")
    file(STRINGS "${OCLET_VKFFT_INCLUDE_DIR}/vkFFT.h" line REGEX "return (10226|103[0-9][0-9]);" LIMIT_COUNT 1)
    string(REGEX MATCH "[0-9]+" vkfft_version "${line}")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl "${PROJECT_SOURCE_DIR}/src/operation/*.cl")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c")
oclet_embed("${embedded}" "${PROJECT_SOURCE_DIR}/src" ${kernels} "${PROJECT_SOURCE_DIR}/src/bundled/exchange.cl")
list(APPEND sources "${embedded}" ../base/embedded.c)
if(vkfft_version)
    list(FILTER sources EXCLUDE REGEX "/no_fft.c$")
else()
    message(NOTICE "oclet-math will have no Fourier transforms: they need VkFFT 1.2.26 or 1.3 (Debian: libvkfft-dev)")
    list(FILTER sources EXCLUDE REGEX "/fft/[^/]*$")
endif()

# By its path, so that a project which uses the installed archive has nothing more to find.
oclet_add_library(oclet-math math SOURCES ${sources} LINK ${clblast_LINK_LIBRARIES} m)
target_include_directories(oclet-math_objects SYSTEM PRIVATE ${clblast_INCLUDE_DIRS})
oclet_add_pkg_config(oclet-math DESCRIPTION "Matrices and Fourier transforms on OpenCL devices"
    REQUIRES oclet REQUIRES_PRIVATE clblast LIBS_PRIVATE -lm)

if(vkfft_version)
    add_library(oclet_vkfft INTERFACE) # whatever needs transforms asks whether this target exists
    target_include_directories(oclet_vkfft SYSTEM INTERFACE "${OCLET_VKFFT_INCLUDE_DIR}")
    target_link_libraries(oclet-math_objects PRIVATE oclet_vkfft)
    # VkFFT runs only while a plan is made, and spends that time in the C library; optimising it would only slow the
    # build. It converts 2^64 to an integer, and copes with any result.
    set_source_files_properties(fft/vkfft.c PROPERTIES
        COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE;-fno-sanitize=float-cast-overflow"
        COMPILE_DEFINITIONS VKFFT_VERSION=${vkfft_version})
endif()
