include(CMakePackageConfigHelpers)

if(CAUSENT_PYTHON)
  # Inside the Python package, where `python -m causent --cmakedir` points.
  set(CMAKE_INSTALL_INCLUDEDIR causent/native/include)
  set(CMAKE_INSTALL_LIBDIR causent/native/lib)
else()
  include(GNUInstallDirs)
endif()
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/causent)

install(TARGETS causent EXPORT causentTargets
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY cpp/include/causent DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT causentTargets NAMESPACE causent:: DESTINATION ${package_dir})

write_basic_package_version_file(causentConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/causentConfig.cmake ${PROJECT_BINARY_DIR}/causentConfigVersion.cmake
        DESTINATION ${package_dir})
