/* The core's own loops over host vectors. */
#include "cpu/vectors.h"

#define REAL float
#define TYPED(name) name##_float
#include "cpu/vectors_typed.h"

#define REAL double
#define TYPED(name) name##_double
#include "cpu/vectors_typed.h"

static int parts_of(blasmux_precision precision) {
    return blasmux_is_complex(precision) ? 2 : 1;
}

void vector_copy(blasmux_precision precision, int64_t length, struct strided from,
                 struct strided to, bool conjugate) {
    int parts = parts_of(precision);
    if (from.step == 1 && to.step == 1 && !conjugate)
        memmove(to.first, from.first, (size_t)length * blasmux_element_size(precision));
    else if (blasmux_is_double(precision))
        copy_double(length, parts, from.first, from.step, to.first, to.step, conjugate);
    else
        copy_float(length, parts, from.first, from.step, to.first, to.step, conjugate);
}

void vector_multiply(blasmux_precision precision, int64_t length, blasmux_scalar factor,
                     struct strided from, struct strided to, bool conjugate) {
    int parts = parts_of(precision);
    if (blasmux_is_double(precision))
        multiply_double(length, parts, factor, from.first, from.step, to.first, to.step, conjugate);
    else
        multiply_float(length, parts, factor, from.first, from.step, to.first, to.step, conjugate);
}

void vector_scale(blasmux_precision precision, int64_t length, blasmux_scalar factor,
                  struct strided vector) {
    if (!is_zero(factor))
        vector_multiply(precision, length, factor, vector, vector, false);
    else if (vector.step == 1)
        memset(vector.first, 0, (size_t)length * blasmux_element_size(precision));
    else
        for (int64_t i = 0; i < length; i++)
            store_scalar(precision,
                         address_of((blasmux_operand){vector.first, i * vector.step, 0}, precision),
                         ZERO);
}

void vector_accumulate(blasmux_precision precision, int64_t length, const void *from,
                       blasmux_scalar factor, void *to) {
    if (blasmux_is_double(precision))
        accumulate_double(length, parts_of(precision), from, factor, to);
    else
        accumulate_float(length, parts_of(precision), from, factor, to);
}
