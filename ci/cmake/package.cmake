# Install rules, the CMake package and CPack.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/opcts)

# A part has its own targets file, so that find_package needs only the dependencies of the parts in use.
function(opcts_install_part part)
  foreach(module IN LISTS ARGN)
    set_target_properties(opcts_${module} PROPERTIES EXPORT_NAME ${module})
    install(TARGETS opcts_${module} EXPORT opcts-${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${module})
      install(DIRECTORY ${PROJECT_SOURCE_DIR}/${module} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/opcts
              FILES_MATCHING PATTERN "*.hpp" PATTERN include EXCLUDE)
    endif()
  endforeach()
  install(EXPORT opcts-${part} NAMESPACE opcts:: DESTINATION ${config_folder})
endfunction()

opcts_install_part(plugin plugin)
install(FILES gpu/plugin/include/opcts/plugin.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/opcts)
opcts_install_part(host core reference datasets validation fixtures)
if(OPCTS_GPU)
  opcts_install_part(gpu gpu)
endif()
if(OPCTS_PROGRAM)
  install(TARGETS opcts)
endif()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN build EXCLUDE)

configure_file(${CMAKE_CURRENT_LIST_DIR}/opcts-config.cmake.in opcts-config.cmake @ONLY)
write_basic_package_version_file(opcts-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/opcts-config.cmake ${PROJECT_BINARY_DIR}/opcts-config-version.cmake
        DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The opcts project")
set(CPACK_PACKAGE_VENDOR opcts)
set(CPACK_PACKAGE_DESCRIPTION "The program, the CPU references, the test fixture and the plug-in header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libdlpack-dev, libfmt-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-opencl-dev, pocl-opencl-icd | opencl-icd")
include(CPack)
