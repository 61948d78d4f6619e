blasmux_add_plugin(openblas SOURCES openblas.c)
# threadpoolctl, and with it scikit-learn, crashes on a file that is named openblas* but is not that.
set_target_properties(plugin_openblas PROPERTIES OUTPUT_NAME host-openblas)
