/* The inline size test that keeps small calls away from the selector. */
#ifndef SELECT_SMALL_H
#define SELECT_SMALL_H

#include "call/call.h"

/* One core does this much in about 30 us, which is less than any round trip to a device. */
#define SMALL_FLOPS 1e6

/* For level 3. */
ALWAYS_INLINE bool is_small(const blasmux_call *call) {
    /* Spares the tiniest calls even the multiplication. */
    enum { TINY = 32 };
    return LIKELY(!is_batch(call) && (call->m | call->n | call->k) < TINY) ||
           flops_of(call) < SMALL_FLOPS;
}

/* Why a call that passes the size test, or needs none, stays on the CPU. */
ALWAYS_INLINE blasmux_reason default_reason(const blasmux_call *call) {
    return level_of(call) == 3 ? BLASMUX_REASON_SMALL : BLASMUX_REASON_LOW_LEVEL;
}

#endif
