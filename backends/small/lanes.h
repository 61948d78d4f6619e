/* Vectors of one precision on one instruction set. A complex element takes two lanes. */
#ifndef SMALL_LANES_H
#define SMALL_LANES_H

#include "kernels.h"
#include "platform/compiler.h"

#if SMALL_DOUBLE
typedef double real;
typedef uint64_t lane_integer;
#else
typedef float real;
typedef uint32_t lane_integer;
#endif

typedef real vector __attribute__((vector_size(SMALL_BYTES)));
typedef lane_integer integers __attribute__((vector_size(SMALL_BYTES)));

/* A bit for each lane. */
#if SMALL_BYTES == 64 && !SMALL_DOUBLE
typedef uint16_t mask;
#else
typedef uint8_t mask;
#endif

enum {
    LANES = SMALL_BYTES / sizeof(real),
    PARTS = SMALL_COMPLEX ? 2 : 1, /* of an element */
    WIDTH = LANES / PARTS,         /* elements in a vector */
    ALL_LANES = (1 << LANES) - 1
};

/* Loops over lanes and over the registers of a tile must vanish. */
#ifdef __OPTIMIZE__
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED
#endif

/* A literal, so that shuffles derived from it are constants. */
ALWAYS_INLINE integers lane_numbers(void) {
#if SMALL_BYTES >> SMALL_DOUBLE == 64
    return (integers){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#elif SMALL_BYTES >> SMALL_DOUBLE == 32
    return (integers){0, 1, 2, 3, 4, 5, 6, 7};
#elif SMALL_BYTES >> SMALL_DOUBLE == 16
    return (integers){0, 1, 2, 3};
#else
    return (integers){0, 1};
#endif
}

ALWAYS_INLINE int at_most(int value, int limit) {
    return value < limit ? value : limit;
}

ALWAYS_INLINE int vectors_for(int elements) {
    return (int)((unsigned)(elements + WIDTH - 1) / WIDTH);
}

/* Hides how a pointer was computed. The compiler would otherwise prepare a register or a stack slot
 * for every address that a loop derives from it, which takes longer than a short loop does. */
ALWAYS_INLINE real *opaque(const real *pointer) {
    __asm__("" : "+r"(pointer));
    return (real *)pointer;
}

/* Likewise: it would compute the count at the end of a loop afresh. */
ALWAYS_INLINE int opaque_count(int count) {
    __asm__("" : "+r"(count));
    return count;
}

#define LOW_BITS(count) ((count)*PARTS < LANES ? (1 << (count)*PARTS % LANES) - 1 : ALL_LANES)
#define FOUR_FROM(f, count) f(count), f((count) + 1), f((count) + 2), f((count) + 3)
#define SIXTEEN(f) FOUR_FROM(f, 0), FOUR_FROM(f, 4), FOUR_FROM(f, 8), FOUR_FROM(f, 12)
#define HIGH_BITS(count) (ALL_LANES - LOW_BITS(count))

enum { MASK_REACH = 16 };

/* Element i of the result has the lanes that a triangle holds of a vector whose element i is on the
 * diagonal. That may lie outside the vector, by less than MASK_REACH. */
ALWAYS_INLINE const mask *triangle_masks(bool is_upper) {
    static const mask MASKS[2][3 * MASK_REACH + 1] = {
        {[0 ... MASK_REACH - 1] = ALL_LANES, SIXTEEN(HIGH_BITS)},
        {[MASK_REACH] = SIXTEEN(LOW_BITS), [2 * MASK_REACH... 3 * MASK_REACH] = ALL_LANES}};
    return is_upper ? MASKS[1] + MASK_REACH + 1 : MASKS[0] + MASK_REACH;
}

/* The lanes of the first `count` elements, up to WIDTH. */
ALWAYS_INLINE mask first_elements(ptrdiff_t count) {
    return triangle_masks(true)[count - 1];
}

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

#endif
