/* Scalars, and what multiplying and conjugating do to vectors of real or complex elements. */
#ifndef SMALL_NUMBER_H
#define SMALL_NUMBER_H

#include "lanes.h"

struct number {
    real re, im;
};

ALWAYS_INLINE struct number number_of(blasmux_scalar value) {
    return (struct number){(real)value.re, SMALL_COMPLEX ? (real)value.im : 0};
}

ALWAYS_INLINE struct number number_at(const real *element) {
    return (struct number){element[0], SMALL_COMPLEX ? element[PARTS - 1] : 0};
}

ALWAYS_INLINE uint64_t bits_of(double value) {
    return (union {
               double value;
               uint64_t bits;
           }){value}
        .bits;
}

/* By the bits, which takes fewer instructions than comparing. */
ALWAYS_INLINE bool is_one(blasmux_scalar value) {
    return bits_of(value.re) == bits_of(1) && (!SMALL_COMPLEX || bits_of(value.im) << 1 == 0);
}

ALWAYS_INLINE bool is_zero(blasmux_scalar value) {
    return (bits_of(value.re) | (SMALL_COMPLEX ? bits_of(value.im) : 0)) << 1 == 0;
}

/* A sign bit for each lane that is to be negated. */
typedef integers signs;

#define SIGN_BIT ((lane_integer)1 << (8 * sizeof(real) - 1))

ALWAYS_INLINE vector negated(vector value, signs lanes) {
    return SMALL_COMPLEX ? (vector)((integers)value ^ lanes) : value;
}

ALWAYS_INLINE signs real_signs(void) {
    return (1 - lane_numbers() % 2) * SIGN_BIT;
}

ALWAYS_INLINE signs conjugation(bool is_wanted) {
    return is_wanted ? real_signs() ^ SIGN_BIT : (signs){0};
}

/* What turns `rotated` into a product with i, or with its conjugate. */
ALWAYS_INLINE signs quarter_turn(bool is_conjugated) {
    return is_conjugated ? real_signs() ^ SIGN_BIT : real_signs();
}

ALWAYS_INLINE vector rotated(vector value, signs turn) {
    return negated(shuffle(value, value, lane_numbers() ^ 1), turn);
}

/* With the conjugate of the factor, if the turn says so. */
ALWAYS_INLINE vector plus_product(vector sum, vector value, struct number factor, signs turn) {
    sum += value * factor.re;
    return SMALL_COMPLEX ? sum + rotated(value, turn) * factor.im : sum;
}

ALWAYS_INLINE vector times(vector value, struct number factor, signs turn) {
    return SMALL_COMPLEX ? value * factor.re + rotated(value, turn) * factor.im : value * factor.re;
}

/* A real scalar must not carry a NaN from one part of an element to the other. */
ALWAYS_INLINE bool is_real(struct number value) {
    return !SMALL_COMPLEX || LIKELY(value.im == 0);
}

#endif
