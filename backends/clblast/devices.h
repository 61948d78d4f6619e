/* The devices of every OpenCL platform. */
#ifndef CLBLAST_DEVICES_H
#define CLBLAST_DEVICES_H

#include "opencl.h"

enum kernel { KERNEL_SOLVE, KERNEL_EXPAND, KERNEL_MERGE, KERNEL_CLEAR, KERNEL_COUNT };

struct device {
    cl_device_id id;
    cl_context context;
    cl_command_queue service; /* for blocking work that must not wait behind the core's queues */
    bool has_double;
    uint64_t largest_buffer;
    cl_kernel kernels[PRECISION_COUNT][KERNEL_COUNT]; /* built on first use */
};

blasmux_status list_devices(blasmux_library *library, blasmux_device_info *devices, int *count);
blasmux_status open_device(int index, void **device);

#endif
