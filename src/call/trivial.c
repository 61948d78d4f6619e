/* Calls with no product to compute. The rules are those of the reference BLAS. */
#include "call/trivial.h"

#include "call/normalise.h"
#include "cpu/blocks.h"

static void settle_result(const blasmux_call *call) {
    struct shape shape = shape_of(call, OPERAND_RESULT);
    if (shape.access != UNUSED)
        store_scalar(stored_precision(&shape, call->precision), call->result.base,
                     call->routine == BLASMUX_SDSDOT ? call->alpha : ZERO);
}

void settle_trivial(const blasmux_call *call) {
    if (is_empty(call)) {
        settle_result(call);
        return;
    }
    if (is_batch(call)) {
        for (int64_t i = 0; i < call->batch.count && !is_one(call->beta); i++) {
            blasmux_call product = part_of_batch(*call, i, 1);
            settle_trivial(&product);
        }
        return;
    }
    for (enum operand operand = 0; operand < OPERAND_RESULT; operand++) {
        struct shape shape = shape_of(call, operand);
        struct block block = block_of(call, operand);
        if (shape.access == SCALED && !is_one(call->beta))
            block_scale(&block, call->beta);
        else if (shape.access == OUT || (shape.access == INOUT && is_in_place(call)))
            block_scale(&block, ZERO);
    }
}
