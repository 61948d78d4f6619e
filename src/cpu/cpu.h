/* Computes any call on the CPU: in the CPU library where that is right, and in the core otherwise.
 */
#ifndef CPU_CPU_H
#define CPU_CPU_H

#include "call/call.h"
#include "cpu/library.h"
#include "cpu/matrix_copy.h"
#include "cpu/overrun.h"
#include "cpu/rotation.h"
#include "cpu/vectors.h"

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

ALWAYS_INLINE bool suits_library(const blasmux_call *call) {
    return library_is_right(call) && !library_overruns(call);
}

/* Beyond this length, OpenBLAS shares a dot product between its threads. */
enum { LONGEST_OWN_DOT = 10000 };

/* For a call that does not suit the library: computes it, if it is one of the core's plain loops.
 * They take their arguments in registers, which spares an entry point a description in memory. */
ALWAYS_INLINE bool runs_in_loop(const blasmux_call *call) {
    blasmux_precision precision = call->precision, real = real_precision(precision);
    struct strided x = strided(first_element(call->x, call->n), precision);
    struct strided y = strided(first_element(call->y, call->n), precision);
    switch (call->routine) {
    case BLASMUX_SCAL:
    case BLASMUX_SCAL_REAL:
        if (call->routine == BLASMUX_SCAL && precision != real)
            vector_multiply_complex(precision, call->n, by_parts(&call->alpha), x);
        else
            vector_multiply(precision, call->n, by_parts(&call->alpha), x, x, false);
        return true;
    case BLASMUX_DOTU:
    case BLASMUX_DOTC:
        if (call->n > LONGEST_OWN_DOT)
            return false;
        store_scalar(precision, call->result.base,
                     vector_dot_complex(precision, call->n, x, y, call->routine == BLASMUX_DOTC));
        return true;
    case BLASMUX_DSDOT:
        *(double *)call->result.base = vector_dot_in_double(call->n, x, y);
        return true;
    case BLASMUX_SDSDOT:
        *(float *)call->result.base = (float)(call->alpha.re + vector_dot_in_double(call->n, x, y));
        return true;
    case BLASMUX_CABS1: {
        blasmux_scalar z = load_scalar(precision, x.first);
        store_scalar(real, call->result.base, (blasmux_scalar){fabs(z.re) + fabs(z.im), 0});
        return true;
    }
    case BLASMUX_ROTG:
        generate_rotation(precision, address_of(call->a, precision), address_of(call->b, precision),
                          address_of(call->c, real), x.first);
        return true;
    case BLASMUX_IMATCOPY:
        if (!needs_no_scratch(call))
            return false;
        transform_in_place(precision, call->transa, call->m, call->n, by_parts(&call->alpha),
                           address_of(call->a, precision), call->a.stride);
        return true;
    default: return false;
    }
}

/* Up to this order, gemmtr is computed as one whole gemm. */
enum { GEMMTR_SQUARE = 32 };

#endif
