/* Device buffers, pinned host memory and scratch memory. */
#ifndef CLBLAST_BUFFERS_H
#define CLBLAST_BUFFERS_H

#include "devices.h"

/* A buffer that is kept from call to call, and replaced when it is too small. */
struct scratch {
    cl_mem buffer;
    size_t bytes;
};

blasmux_status allocate(void *device, size_t bytes, void **memory);
void release(void *device, void *memory);
blasmux_status allocate_pinned(void *device, size_t bytes, void **memory);
void release_pinned(void *device, void *memory);
blasmux_status check_memory(void *device, void *native, size_t bytes);

/* In bytes; 0 if OpenCL does not say. */
size_t size_of_buffer(cl_mem buffer);

/* Work that is already queued keeps the buffer that it was given. */
blasmux_status reserve_scratch(struct device *device, struct scratch *scratch, size_t bytes);
/* The most that can be reserved without taking more than `bytes`. */
size_t largest_scratch(const struct device *device, size_t bytes);
void release_scratch(struct scratch *scratch);

#endif
