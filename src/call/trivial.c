/* Calls with no product to compute. The rules are those of the reference BLAS. */
#include "call/trivial.h"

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
    if (!scales_output(call))
        return;
    if (is_batch(call)) {
        for (int64_t i = 0; i < call->batch.count; i++) {
            blasmux_call product = part_of_batch(*call, i, 1);
            settle_trivial(&product);
        }
        return;
    }
    scale_trivial_output(call, shape_of(call, scaled_operand(call)));
}
