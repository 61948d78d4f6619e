/* The program's own kernels, as <blasmux/backend.h> describes them. */
#ifndef CLBLAST_USER_KERNELS_H
#define CLBLAST_USER_KERNELS_H

#include "queues.h"

blasmux_status build_user_kernel(void *device, const blasmux_kernel_source *source, void **kernel,
                                 blasmux_kernel_info *info);
void destroy_user_kernel(void *kernel);
blasmux_status launch_user_kernel(void *queue, void *kernel, const blasmux_launch *launch);

#endif
