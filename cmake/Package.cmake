# What lets other builds and the system find an installation. All of it may be moved afterwards.
include(CMakePackageConfigHelpers)

set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/blasmux)
install(EXPORT blasmux NAMESPACE blasmux:: FILE blasmuxConfig.cmake DESTINATION ${folder})
write_basic_package_version_file(${BLASMUX_GENERATED_DIR}/blasmuxConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${BLASMUX_GENERATED_DIR}/blasmuxConfigVersion.cmake DESTINATION ${folder})

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/blasmux.pc.in ${BLASMUX_GENERATED_DIR}/blasmux.pc @ONLY)
install(FILES ${BLASMUX_GENERATED_DIR}/blasmux.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES packaging/blasmux.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/blasmux RENAME copyright)

# A generator with several configurations adds a folder for each, unless the path is an expression.
# That would part the library from its plug-ins.
function(blasmux_pin_outputs directory)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    foreach(property LIBRARY_OUTPUT_DIRECTORY RUNTIME_OUTPUT_DIRECTORY)
      if(NOT type STREQUAL INTERFACE_LIBRARY)
        get_target_property(path ${target} ${property})
        if(path)
          set_target_properties(${target} PROPERTIES ${property} $<1:${path}>)
        endif()
      endif()
    endforeach()
  endforeach()
  get_property(directories DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(below IN LISTS directories)
    blasmux_pin_outputs(${below})
  endforeach()
endfunction()

if(CMAKE_CONFIGURATION_TYPES)
  blasmux_pin_outputs(${PROJECT_SOURCE_DIR})
endif()
