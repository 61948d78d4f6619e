/* Scaled and transposed matrix copies on the host. */
#include "cpu/matrix_copy.h"

#include "cpu/blocks.h"
#include "cpu/vectors.h"
#include "cpu/wide.h"
#include "report/message.h"

#include <stdlib.h>

/* A transposition goes in strips of this many rows, so that its scattered writes stay in cache. */
enum { STRIP = 32 };

void copy_matrix(const blasmux_call *call) {
    bool transposes = is_transposed(call->transa);
    bool conjugates = call->transa == 'C' || call->transa == 'R';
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
                            conjugates);
        }
    }
}

blasmux_status copy_matrix_in_place(const blasmux_call *call) {
    if (!is_transposed(call->transa) && call->a.stride == call->b.stride) {
        copy_matrix(call);
        return BLASMUX_OK;
    }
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
