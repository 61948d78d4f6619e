/* Calls with no product to compute, settled once so that they mean the same on every back end. */
#ifndef CALL_TRIVIAL_H
#define CALL_TRIVIAL_H

#include "call/normalise.h"
#include "cpu/scale.h"

/* For a column-major call on host memory of which is_trivial holds. */
void settle_trivial(const blasmux_call *call);

/* The same for one product of which scales_output holds. `shape` is its scaled_operand's. */
ALWAYS_INLINE void scale_trivial_output(const blasmux_call *call, struct shape shape) {
    operand_scale(call, scaled_operand(call), shape, scaling_factor(call));
}

#endif
