/* Scaled and transposed matrix copies on the host. */
#include "cpu/matrix_copy.h"

#include "cpu/blocks.h"
#include "cpu/cpu.h"
#include "cpu/wide.h"
#include "report/message.h"

#include <stdlib.h>

/* A transposition goes in strips of this many rows, so that its scattered writes stay in cache. */
enum { STRIP = 32 };

static bool conjugates(blasmux_precision precision, char transpose) {
    return blasmux_is_complex(precision) && (transpose == 'C' || transpose == 'R');
}

void copy_matrix(const blasmux_call *call) {
    bool transposes = is_transposed(call->transa);
    int64_t strip = transposes ? STRIP : call->m;
    for (int64_t row = 0; row < call->m; row += strip) {
        for (int64_t column = 0; column < call->n; column++) {
            blasmux_operand from = corner_at(call->a, row, column);
            blasmux_operand to = corner_at(call->b, pick(call->transa, row, column),
                                           pick(call->transa, column, row));
            from.stride = 1;
            to.stride = pick(call->transa, 1, to.stride);
            vector_multiply(call->precision, MIN(strip, call->m - row), call->alpha,
                            strided(from, call->precision), strided(to, call->precision),
                            conjugates(call->precision, call->transa));
        }
    }
}

/* `size` is a constant, so that each copy is one instruction. */
ALWAYS_INLINE void swap_triangles(char *first, int64_t order, int64_t stride, size_t size) {
    for (int64_t top = 0; top < order; top += STRIP) {
        for (int64_t column = top + 1; column < order; column++) {
            char *upper = first + (size_t)(top + column * stride) * size;
            char *lower = first + (size_t)(column + top * stride) * size;
            for (int64_t row = 0; row < MIN(STRIP, column - top); row++) {
                char kept[sizeof(blasmux_scalar)];
                memcpy(kept, upper + (size_t)row * size, size);
                memcpy(upper + (size_t)row * size, lower + (size_t)(row * stride) * size, size);
                memcpy(lower + (size_t)(row * stride) * size, kept, size);
            }
        }
    }
}

void transform_in_place(blasmux_precision precision, char transpose, int64_t rows, int64_t columns,
                        blasmux_scalar factor, char *first, int64_t stride) {
    size_t size = blasmux_element_size(precision);
    switch (is_transposed(transpose) ? size : 0) {
    case sizeof(float): swap_triangles(first, rows, stride, sizeof(float)); break;
    case sizeof(double): swap_triangles(first, rows, stride, sizeof(double)); break;
    case sizeof(blasmux_scalar): swap_triangles(first, rows, stride, sizeof(blasmux_scalar)); break;
    default: break;
    }
    if (is_one(factor) && !conjugates(precision, transpose))
        return;
    int64_t runs = stride == rows ? 1 : columns, length = stride == rows ? rows * columns : rows;
    for (int64_t i = 0; i < runs; i++) {
        struct strided run = {first + (size_t)(i * stride) * size, 1};
        vector_multiply(precision, length, factor, run, run, conjugates(precision, transpose));
    }
}

blasmux_status copy_matrix_in_place(const blasmux_call *call) {
    if (runs_in_loop(call))
        return BLASMUX_OK;
    void *original = malloc((size_t)(call->m * call->n) * blasmux_element_size(call->precision));
    if (!original)
        return fail(BLASMUX_NO_MEMORY, "%s: no memory for a copy of a", name_of(call));
    struct block a = block_of(call, OPERAND_A);
    block_pack(&a, (struct image){original, call->m}, false);
    blasmux_call copy = *call;
    copy.routine = BLASMUX_OMATCOPY;
    copy.a = (blasmux_operand){original, 0, call->m};
    blasmux_status status = cpu_run_wide(&copy);
    free(original);
    return status;
}
