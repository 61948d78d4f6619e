/* Vectors of one precision on one instruction set. A complex element takes two lanes. */
#ifndef SMALL_LANES_H
#define SMALL_LANES_H

#include "kernels.h"
#include "platform/compiler.h"

#include <string.h>

#if SMALL_BYTES > 16
#include <immintrin.h>
#endif

#if SMALL_DOUBLE
typedef double real;
typedef int64_t lane_integer;
#define INTRINSIC(name) name##_pd
#else
typedef float real;
typedef int32_t lane_integer;
#define INTRINSIC(name) name##_ps
#endif

typedef real vector __attribute__((vector_size(SMALL_BYTES)));
typedef lane_integer integers __attribute__((vector_size(SMALL_BYTES)));
typedef unsigned mask; /* a bit for each lane; those past the last mean nothing */

enum {
    LANES = SMALL_BYTES / sizeof(real),
    PARTS = SMALL_COMPLEX ? 2 : 1, /* of an element */
    WIDTH = LANES / PARTS,         /* elements in a vector */
    ALL_LANES = (1 << LANES) - 1,
    REAL_LANES = SMALL_COMPLEX ? 0x5555 & ALL_LANES : ALL_LANES
};

/* Loops over lanes and over the registers of a tile must vanish. */
#ifdef __OPTIMIZE__
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED
#endif

ALWAYS_INLINE integers lane_numbers(void) {
    static const lane_integer NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    integers numbers;
    memcpy(&numbers, NUMBERS, sizeof numbers);
    return numbers;
}

#define LOW_BITS(count) ((count)*PARTS < LANES ? (1 << (count)*PARTS % LANES) - 1 : ALL_LANES)
#define FOUR_FROM(count)                                                                           \
    LOW_BITS(count), LOW_BITS((count) + 1), LOW_BITS((count) + 2), LOW_BITS((count) + 3)

/* The lanes of the first `count` elements. It may be negative, or more than a vector holds. */
ALWAYS_INLINE mask first_elements(ptrdiff_t count) {
    enum { REACH = 2 * LARGEST_SIZE };
    static const uint16_t MASKS[2 * REACH] = {[REACH] = FOUR_FROM(0),
                                              FOUR_FROM(4),
                                              FOUR_FROM(8),
                                              FOUR_FROM(12),
                                              [REACH + 16 ... 2 * REACH - 1] = ALL_LANES};
    return MASKS[REACH + count];
}

/* Lanes outside the mask are not touched in memory, and load as zero. */
#if SMALL_BYTES == 64
/* The first lane or two need no mask, if the compiler can tell. */
ALWAYS_INLINE bool is_known_pair(mask lanes) {
    return __builtin_constant_p(lanes) && (lanes == 1 || lanes == 3);
}

ALWAYS_INLINE vector load(const real *from, mask lanes) {
    if (is_known_pair(lanes))
        return (vector){from[0], lanes == 1 ? 0 : from[1]};
    return INTRINSIC(_mm512_maskz_loadu)(lanes, from);
}

ALWAYS_INLINE void store(real *to, mask lanes, vector value) {
    if (is_known_pair(lanes))
        memcpy(to, &value, lanes == 1 ? sizeof(real) : 2 * sizeof(real));
    else
        INTRINSIC(_mm512_mask_storeu)(to, lanes, value);
}
#elif SMALL_BYTES == 32
ALWAYS_INLINE __m256i spread(mask lanes) {
    return (__m256i)((((integers){0} + 1) << lane_numbers() & (lane_integer)lanes) != 0);
}

ALWAYS_INLINE vector load(const real *from, mask lanes) {
    return INTRINSIC(_mm256_maskload)(from, spread(lanes));
}

/* Some processors take a dozen cycles over a masked store. */
ALWAYS_INLINE void store(real *to, mask lanes, vector value) {
    if ((lanes & ALL_LANES) == ALL_LANES)
        memcpy(to, &value, sizeof value);
    else
        INTRINSIC(_mm256_maskstore)(to, spread(lanes), value);
}
#else
static NEVER_INLINE vector load_some(const real *from, mask lanes) {
    vector value = {0};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        if (lanes >> lane & 1)
            value[lane] = from[lane];
    return value;
}

static NEVER_INLINE void store_some(real *to, mask lanes, vector value) {
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        if (lanes >> lane & 1)
            to[lane] = value[lane];
}

ALWAYS_INLINE vector load(const real *from, mask lanes) {
    vector value;
    if ((lanes & ALL_LANES) != ALL_LANES)
        return load_some(from, lanes);
    memcpy(&value, from, sizeof value);
    return value;
}

ALWAYS_INLINE void store(real *to, mask lanes, vector value) {
    if ((lanes & ALL_LANES) == ALL_LANES)
        memcpy(to, &value, sizeof value);
    else
        store_some(to, lanes, value);
}
#endif

/* Numbers from LANES on stand for the lanes of `second`. */
ALWAYS_INLINE vector shuffle(vector first, vector second, integers picks) {
#ifdef __clang__
    vector result;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = picks[lane] < LANES ? first[picks[lane]] : second[picks[lane] - LANES];
    return result;
#else
    return __builtin_shuffle(first, second, picks);
#endif
}

/* Interleaves the elements of the first halves, or of the second halves. */
ALWAYS_INLINE vector zip(vector first, vector second, int half) {
    integers element = lane_numbers() / PARTS, part = lane_numbers() % PARTS;
    return shuffle(first, second,
                   element % 2 * LANES + element / 2 * PARTS + part +
                       (lane_integer)half * (LANES / 2));
}

/* Multiplies the imaginary parts by `sign`, so that -1 conjugates. */
ALWAYS_INLINE vector conjugated(vector value, real sign) {
    if (!SMALL_COMPLEX)
        return value;
    return value * shuffle((vector){0} + 1, sign - (vector){0},
                           lane_numbers() + lane_numbers() % 2 * LANES);
}

ALWAYS_INLINE vector times_i(vector value) {
    return conjugated(-shuffle(value, value, lane_numbers() ^ 1), -1);
}

struct number {
    real re, im;
};

ALWAYS_INLINE struct number number_of(blasmux_scalar value) {
    return (struct number){(real)value.re, SMALL_COMPLEX ? (real)value.im : 0};
}

ALWAYS_INLINE vector times(vector value, struct number factor) {
    return SMALL_COMPLEX ? value * factor.re + times_i(value) * factor.im : value * factor.re;
}

/* A real factor must not carry a NaN from one part of an element to the other. */
ALWAYS_INLINE vector scaled(vector value, struct number factor) {
    return SMALL_COMPLEX && factor.im != 0 ? times(value, factor) : value * factor.re;
}

#endif
