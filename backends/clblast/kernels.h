/* Runs the kernels of kernels.cl. */
#ifndef CLBLAST_KERNELS_H
#define CLBLAST_KERNELS_H

#include "kernel_options.h"
#include "queues.h"

/* Element (i, j) is at offset + i * row_step + j * column_step. */
struct view {
    cl_mem buffer;
    int64_t offset, row_step, column_step;
};

struct job {
    enum kernel kernel;
    blasmux_precision precision;
    int64_t rows, columns; /* of the target */
    int options;           /* enum kernel_option */
    blasmux_scalar scalar;
    struct view source, target;
};

static inline struct view matrix_view(blasmux_operand matrix, bool is_transposed) {
    return (struct view){matrix.base, matrix.offset, is_transposed ? matrix.stride : 1,
                         is_transposed ? 1 : matrix.stride};
}

static inline struct view vector_view(blasmux_operand vector) {
    return (struct view){vector.base, vector.offset, vector.stride, 0};
}

blasmux_status run_kernel(struct queue *queue, const struct job *job);

#endif
