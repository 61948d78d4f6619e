/* What one compilation of kernels.c provides. */
#ifndef SMALL_KERNELS_H
#define SMALL_KERNELS_H

#include <blasmux/backend.h>

/* Of a symmetric or triangular A, whose rows must fit on the stack. */
enum { LARGEST_ORDER = 32 };

/* The kernel for a routine, or NULL. */
typedef blasmux_small_kernel *kernel_finder(blasmux_routine routine);

kernel_finder find_baseline_s, find_baseline_d, find_baseline_c, find_baseline_z;
kernel_finder find_avx2_s, find_avx2_d, find_avx2_c, find_avx2_z;
kernel_finder find_avx512_s, find_avx512_d, find_avx512_c, find_avx512_z;

#endif
