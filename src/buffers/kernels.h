/* One of the program's own kernels, with the arguments that it has been given. */
#ifndef BUFFERS_KERNELS_H
#define BUFFERS_KERNELS_H

#include "buffers/objects.h"

struct argument {
    _Alignas(16) char value[BLASMUX_MAX_SCALAR_SIZE];
    size_t size; /* 0 until it is set */
    blasmux_buffer *buffer;
};

struct blasmux_kernel {
    struct owner owner;
    void *handle; /* NULL if `cpu` stands in */
    blasmux_cpu_kernel *cpu;
    blasmux_kernel_info info;
    int count;
    struct argument arguments[BLASMUX_MAX_KERNEL_ARGUMENTS];
};

#endif
