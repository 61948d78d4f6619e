/* Level-3 calls made up from sizes alone, for predictions and measurements. */
#ifndef CALL_SAMPLE_H
#define CALL_SAMPLE_H

#include "call/shape.h"

static inline void make_dense(blasmux_call *call) {
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++)
        operand_in(call, operand)->stride = MAX(shape_of(call, operand).rows, 1);
}

/* Left, lower and not transposed, with alpha = 1, beta = 0 and dense operands that have no memory
 * yet. Sizes that the routine lacks are ignored. */
static inline blasmux_call sample_call(blasmux_routine routine, blasmux_precision precision,
                                       int64_t m, int64_t n, int64_t k) {
    const struct traits *traits = &TRAITS[routine];
    blasmux_call call = {.routine = routine,
                         .precision = precision,
                         .layout = 'C',
                         .side = traits->has_k ? 0 : 'L',
                         .uplo = routine == BLASMUX_GEMM ? 0 : 'L',
                         .transa = 'N',
                         .transb = 'N',
                         .diag = 'N',
                         .m = traits->has_m ? m : 0,
                         .n = n,
                         .k = traits->has_k ? k : 0,
                         .alpha = ONE};
    make_dense(&call);
    return call;
}

#endif
