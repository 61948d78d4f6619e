blasmux_add_plugin(testdevice FOLDER ${PROJECT_BINARY_DIR}/tests/plugins
  SOURCES compute.c controls.c memory.c objects.c queue.c stack.c)
target_link_libraries(plugin_testdevice PRIVATE m)
