/* The devices of every OpenCL platform. */
#ifndef CLBLAST_DEVICES_H
#define CLBLAST_DEVICES_H

#include "opencl.h"

#include <pthread.h>

enum kernel { KERNEL_SOLVE, KERNEL_EXPAND, KERNEL_MERGE, KERNEL_CLEAR, KERNEL_COUNT };

struct device {
    cl_device_id id;
    cl_context context;
    cl_command_queue service; /* for blocking work that must not wait behind the core's queues */
    bool has_double;
    uint64_t largest_buffer;
    pthread_mutex_t lock; /* over `pinned` and `kernels`, whose arguments all queues share */
    struct pinned *pinned;
    cl_kernel kernels[PRECISION_COUNT][KERNEL_COUNT]; /* built on first use */
    struct device *next;
};

blasmux_status list_devices(blasmux_library *library, blasmux_device_info *devices, int *count);
blasmux_status open_device(int index, void **device);

/* The device, and its place in the list, for a context that may be the program's own. */
blasmux_status device_in_context(cl_context context, cl_device_id id, void **device, int *index);

#endif
