# Headers and the CMake package. Each target's own install rule stands beside the target.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/oclet")

# An optional part that is left out installs no header.
set(left_out "")
foreach(part ${optional_parts})
    cmake_path(GET part PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    if(NOT TARGET oclet::${name})
        list(APPEND left_out PATTERN ${name}.h EXCLUDE)
    endif()
endforeach()
install(DIRECTORY include/oclet TYPE INCLUDE ${left_out})
install(FILES LICENSE TYPE DOC)
install(EXPORT oclet NAMESPACE oclet:: FILE oclet-targets.cmake DESTINATION "${package_dir}")

write_basic_package_version_file(oclet-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/oclet-config.cmake "${PROJECT_BINARY_DIR}/oclet-config-version.cmake" DESTINATION "${package_dir}")
