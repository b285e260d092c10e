# Headers and the CMake package. Each target's own install rule stands beside the target.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/oclet")

# An optional part that is left out installs no header.
set(left_out "")
foreach(part ${optional_parts})
    if(NOT TARGET oclet::${part})
        list(APPEND left_out PATTERN ${part}.h EXCLUDE PATTERN ${part}.hpp EXCLUDE)
    endif()
endforeach()
install(DIRECTORY include/oclet TYPE INCLUDE ${left_out})
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs starter TYPE DOC PATTERN "build*" EXCLUDE)
install(EXPORT oclet NAMESPACE oclet:: FILE oclet-targets.cmake DESTINATION "${package_dir}")

write_basic_package_version_file(oclet-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/oclet-config.cmake cmake/oclet-kernels.cmake "${PROJECT_BINARY_DIR}/oclet-config-version.cmake"
    DESTINATION "${package_dir}")
