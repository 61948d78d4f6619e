blasmux_add_plugin(openblas SOURCES openblas.c)
