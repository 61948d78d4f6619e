/* Calls in which OpenBLAS reaches one increment past the end of a vector. It does not use what it
 * finds there, but crashes if that memory is not mapped. Seen in 0.3.21, with guard pages. */
#ifndef CPU_OVERRUN_H
#define CPU_OVERRUN_H

#include "call/call.h"

#include <limits.h>

ALWAYS_INLINE bool next_is_on_another_page(blasmux_operand vector, int64_t length,
                                           blasmux_precision precision) {
    enum { SMALLEST_PAGE = 4096 };
    uintptr_t size = blasmux_element_size(precision), step = (uintptr_t)vector.stride * size;
    uintptr_t last = (uintptr_t)address_of(vector, precision) +
                     (vector.stride > 0 ? (uintptr_t)(length - 1) * step : 0);
    return ((last ^ (last + step)) | (last ^ (last + step + size - 1))) >= SMALLEST_PAGE;
}

/* For a column-major call on host memory. */
ALWAYS_INLINE bool library_overruns(const blasmux_call *call) {
    switch (call->routine) {
    case BLASMUX_DOTU:
    case BLASMUX_DOTC: return call->x.stride != 1 || call->y.stride != 1;
    case BLASMUX_ROTM:
        return call->x.stride == call->y.stride && call->n * call->x.stride >= INT_MAX;
    case BLASMUX_GEMV:
        return blasmux_is_complex(call->precision) && call->transa == 'N' &&
               next_is_on_another_page(call->x, call->n, call->precision);
    case BLASMUX_TRMV: /* these two go in blocks, by gemv */
    case BLASMUX_TRSV:
        return blasmux_is_complex(call->precision) && call->transa == 'N' && call->x.stride == 1 &&
               next_is_on_another_page(call->x, call->n, call->precision);
    case BLASMUX_HEMV:
        return (call->x.stride == 1 &&
                next_is_on_another_page(call->x, call->n, call->precision)) ||
               (call->y.stride == 1 && next_is_on_another_page(call->y, call->n, call->precision));
    default: return false;
    }
}

/* Has the library compute such a call safely. */
void run_without_overrun(const blasmux_call *call);

#endif
