/* Drives a device plug-in directly, to time calls whose operands are already on the device. */
#ifndef BENCHMARKS_RESIDENT_H
#define BENCHMARKS_RESIDENT_H

#include "cli/workload/problem.h"

struct resident {
    const blasmux_device_operations *operations;
    blasmux_device_info info;
    void *device, *queue;
};

/* Opens the plug-in's first GPU, or else its first device. Failures end the program. */
void resident_open(struct resident *resident, const char *plugin_file);

/* The least time of a few calls, the first of which is checked. NaN if the device cannot do the
 * case in one call. */
double resident_seconds(const struct resident *resident, const struct workload_case *item,
                        struct problem *problem);

#endif
