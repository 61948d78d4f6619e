/* Computes any call on the CPU: in the CPU library where that is right, and in the core otherwise.
 */
#ifndef CPU_CPU_H
#define CPU_CPU_H

#include "call/call.h"
#include "cpu/library.h"

#include <math.h>

/* For a column-major call on host memory that is not trivial, once the library is loaded. */
void cpu_run(const blasmux_call *call);

ALWAYS_INLINE bool library_is_right(const blasmux_call *call) {
    switch (call->routine) {
    case BLASMUX_SCAL:
    case BLASMUX_SCAL_REAL: /* OpenBLAS writes zeros for an alpha of 0 or NaN, whatever x holds */
        return fabs(call->alpha.re) + fabs(call->alpha.im) > 0;
    case BLASMUX_NRM2: /* OpenBLAS gives 0 for these increments */ return call->x.stride > 0;
    default:
        return has_trait(call, OPTIONAL) ? library_function(call) != NULL
                                         : !has_trait(call, IN_CORE);
    }
}

/* Up to this order, gemmtr is computed as one whole gemm. */
enum { GEMMTR_SQUARE = 32 };

#endif
