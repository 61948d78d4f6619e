/* The few loops over host memory that the core runs itself, in any precision. */
#ifndef CPU_VECTORS_H
#define CPU_VECTORS_H

#include "call/call.h"

struct strided {
    void *first;
    int64_t step; /* in elements */
};

static inline struct strided strided(blasmux_operand operand, blasmux_precision precision) {
    return (struct strided){address_of(operand, precision), operand.stride};
}

/* Clears the imaginary part of a complex element. */
static inline void make_real(blasmux_precision precision, void *element) {
    if (blasmux_is_double(precision))
        ((double *)element)[1] = 0;
    else
        ((float *)element)[1] = 0;
}

/* to = from, or its conjugate */
void vector_copy(blasmux_precision precision, int64_t length, struct strided from,
                 struct strided to, bool conjugate);

/* to = factor * from, or its conjugate. The two may be the same. It really multiplies, so that
 * 0 * NaN is NaN. */
void vector_multiply(blasmux_precision precision, int64_t length, blasmux_scalar factor,
                     struct strided from, struct strided to, bool conjugate);

/* vector = factor * vector, as complex numbers even if the factor is real, so that a NaN spreads
 * from either part of an element to both */
void vector_multiply_complex(blasmux_precision precision, int64_t length, blasmux_scalar factor,
                             struct strided vector);

/* The sum of x * y, or with the conjugate of x */
blasmux_scalar vector_dot_complex(blasmux_precision precision, int64_t length, struct strided x,
                                  struct strided y, bool conjugate);

/* The same for floats, with every operation in double */
double vector_dot_in_double(int64_t length, struct strided x, struct strided y);

/* vector = factor * vector, where a factor of 0 clears it unread */
void vector_scale(blasmux_precision precision, int64_t length, blasmux_scalar factor,
                  struct strided vector);

/* to = from + factor * to, for two contiguous vectors that do not overlap */
void vector_accumulate(blasmux_precision precision, int64_t length, const void *from,
                       blasmux_scalar factor, void *to);

#endif
