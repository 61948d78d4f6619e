/* Compiles OpenCL C. */
#ifndef CLBLAST_PROGRAMS_H
#define CLBLAST_PROGRAMS_H

#include "devices.h"

/* Text or options that the compiler refuses are BLASMUX_INVALID_ARGUMENT, with its whole log. */
blasmux_status build_program(const struct device *device, const char *text, const char *options,
                             cl_program *program);

#endif
