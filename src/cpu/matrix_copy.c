/* Scaled and transposed matrix copies on the host. */
#include "cpu/matrix_copy.h"

#include "cpu/blocks.h"
#include "cpu/cpu.h"
#include "cpu/wide.h"
#include "report/message.h"

#include <stdlib.h>

/* A transposition goes in strips of this many rows, so that its scattered writes stay in cache. */
enum { STRIP = 32 };

enum kind { ALL_REAL, REAL_FACTOR, ALL_COMPLEX };

#define REAL float
#define TYPED(name) name##_float
#include "cpu/matrix_copy_typed.h"

#define REAL double
#define TYPED(name) name##_double
#include "cpu/matrix_copy_typed.h"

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

void transform_in_place(blasmux_precision precision, char transpose, int64_t rows, int64_t columns,
                        blasmux_scalar factor, void *first, int64_t stride) {
    size_t size = blasmux_element_size(precision);
    bool is_complex = blasmux_is_complex(precision), conjugate = conjugates(precision, transpose);
    if (is_transposed(transpose)) {
        if (blasmux_is_double(precision))
            transpose_double(first, rows, stride, is_complex, factor.re, factor.im, conjugate);
        else
            transpose_float(first, rows, stride, is_complex, (float)factor.re, (float)factor.im,
                            conjugate);
        return;
    }
    if (is_one(factor) && !conjugate)
        return;
    int64_t runs = stride == rows ? 1 : columns, length = stride == rows ? rows * columns : rows;
    for (int64_t i = 0; i < runs; i++) {
        struct strided run = {(char *)first + (size_t)(i * stride) * size, 1};
        vector_multiply(precision, length, factor, run, run, conjugate);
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
