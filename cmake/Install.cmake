# Headers and the CMake package. Each target's own install rule stands beside the target.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/oclet")

install(DIRECTORY include/oclet TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT oclet NAMESPACE oclet:: FILE oclet-targets.cmake DESTINATION "${package_dir}")

write_basic_package_version_file(oclet-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/oclet-config.cmake "${PROJECT_BINARY_DIR}/oclet-config-version.cmake" DESTINATION "${package_dir}")
