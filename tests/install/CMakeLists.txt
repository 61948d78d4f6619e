if(BLASMUX_SANITIZE OR IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  return()
endif()

# The script compiles this file itself. The target puts it before the linters.
add_library(installed_user OBJECT user.c)
target_link_libraries(installed_user PRIVATE blasmux_headers)

blasmux_add_test(moved_prefix
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/moved_prefix ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR}
          ${BLASMUX_TEST_PLUGIN_DIR}
  ENVIRONMENT CMAKE=${CMAKE_COMMAND} CC=${CMAKE_C_COMPILER})
