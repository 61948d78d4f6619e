/* Calls whose sizes or strides may not fit the CPU library's 32-bit integers. */
#ifndef CPU_WIDE_H
#define CPU_WIDE_H

#include "call/call.h"

#include <limits.h>

/* A quick test that the library can take a call as it is, which a few such calls fail. Libraries
 * multiply a vector's length by its increment in their own integers. */
ALWAYS_INLINE bool fits_32_bits(const blasmux_call *call) {
    uint64_t length = (uint64_t)(call->m | call->n);
    uint64_t others = (uint64_t)(call->k | call->kl | call->ku | call->a.stride | call->b.stride |
                                 call->c.stride);
    uint64_t step = (call->x.stride < 0 ? -(uint64_t)call->x.stride : (uint64_t)call->x.stride) |
                    (call->y.stride < 0 ? -(uint64_t)call->y.stride : (uint64_t)call->y.stride);
    return LIKELY((length | others | step) <= INT_MAX) && LIKELY(length * step <= INT_MAX);
}

/* Like cpu_run. It fails, having written nothing, if there is no memory for a copy that it needs,
 * or for a band, triangle or packed matrix of level 2 with 2^31 rows or columns. */
blasmux_status cpu_run_wide(const blasmux_call *call);

/* Whether the library's integers suffice for the call as it is. */
bool cpu_takes_whole(const blasmux_call *call);

/* Like cpu_run_wide, for a library whose integers stop at `largest`. */
blasmux_status cpu_run_within(const blasmux_call *whole, int64_t largest);

#endif
