/* Scales a whole column-major operand in host memory. A factor of 0 clears it unread. */
#ifndef CPU_SCALE_H
#define CPU_SCALE_H

#include "call/shape.h"
#include "cpu/vectors.h"

#include <stdlib.h>

/* In these two, the step of `matrix` leads from one column to the next. */
void rectangle_scale(blasmux_precision precision, int64_t rows, int64_t columns,
                     blasmux_scalar factor, struct strided matrix);

/* The diagonal of a Hermitian matrix comes out real. */
void triangle_scale(blasmux_precision precision, int64_t order, enum form form, bool is_hermitian,
                    blasmux_scalar factor, struct strided matrix);

/* Passes plain values on, so that an entry point's description can stay in registers. */
ALWAYS_INLINE void operand_scale(const blasmux_call *call, enum operand operand, struct shape shape,
                                 blasmux_scalar factor) {
    struct strided whole = strided(operand_of(call, operand), call->precision);
    if (shape.form == VECTOR)
        vector_scale(call->precision, shape.rows, factor,
                     (struct strided){whole.first, llabs(whole.step)});
    else if (shape.form == GENERAL)
        rectangle_scale(call->precision, shape.rows, shape.columns, factor, whole);
    else
        triangle_scale(call->precision, shape.rows, shape.form, has_trait(call, HERMITIAN), factor,
                       whole);
}

#endif
