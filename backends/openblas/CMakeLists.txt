blasmux_add_plugin(openblas SOURCES kernels.c openblas.c threads.c)
# threadpoolctl looks only into files whose names begin so.
set_target_properties(plugin_openblas PROPERTIES OUTPUT_NAME libopenblas-blasmux)
