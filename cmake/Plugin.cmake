# blasmux_add_plugin(<name> [FOLDER <dir>] SOURCES <file>...)
# Builds the target plugin_<name> as <name>.so. Without FOLDER it goes beside the core, and is
# installed.
function(blasmux_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" FOLDER SOURCES)
  add_library(plugin_${name} MODULE ${plugin_SOURCES})
  target_link_libraries(plugin_${name} PRIVATE blasmux_headers Threads::Threads)
  if(NOT plugin_FOLDER)
    set(plugin_FOLDER ${BLASMUX_PRIVATE_DIR}/plugins)
    add_dependencies(blasmux plugin_${name})
    install(TARGETS plugin_${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/blasmux/plugins)
  endif()
  set_target_properties(plugin_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${plugin_FOLDER})
endfunction()
