/* What kernels.c and kernels.cl agree on. The build puts this file in front of the latter. */
#ifndef CLBLAST_KERNEL_OPTIONS_H
#define CLBLAST_KERNEL_OPTIONS_H

enum { GROUP_SIZE = 64 };

enum kernel_option {
    TRIANGULAR = 1 << 0,    /* only the lower triangle of the view is stored */
    UNIT_DIAGONAL = 1 << 1, /* the diagonal is not stored, and is 1 */
    REAL_DIAGONAL = 1 << 2, /* its imaginary parts are not stored, and are 0 */
    MIRRORED = 1 << 3,      /* the transpose takes part too */
    CONJUGATED = 1 << 4     /* solve: the triangle is conjugated; others: its mirror image is */
};

#endif
