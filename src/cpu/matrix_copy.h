/* omatcopy and imatcopy: b = alpha * op(a), where op may transpose and may conjugate. */
#ifndef CPU_MATRIX_COPY_H
#define CPU_MATRIX_COPY_H

#include "call/call.h"

void copy_matrix(const blasmux_call *call);
/* Fails if there is no memory for the copy that it may need. */
blasmux_status copy_matrix_in_place(const blasmux_call *call);

/* Whether an imatcopy at most exchanges elements, so that transform_in_place can do it. The Java
 * binding may give it separate copies for a and b. */
ALWAYS_INLINE bool needs_no_scratch(const blasmux_call *call) {
    return address_of(call->a, call->precision) == address_of(call->b, call->precision) &&
           call->a.stride == call->b.stride && (!is_transposed(call->transa) || call->m == call->n);
}

void transform_in_place(blasmux_precision precision, char transpose, int64_t rows, int64_t columns,
                        blasmux_scalar factor, void *first, int64_t stride);

#endif
