/* Loads and stores of parts of vectors. Lanes outside the mask are not touched in memory, and load
 * as zero. All lanes in the mask lie within the first `reach` elements, which is a constant: a
 * narrower instruction crosses fewer cache lines, and makes fewer later loads wait for it. */
#ifndef SMALL_ACCESS_H
#define SMALL_ACCESS_H

#include "lanes.h"

#include <string.h>

#if SMALL_BYTES > 16
#include <immintrin.h>
#endif

#if SMALL_DOUBLE
#define INTRINSIC(name) name##_pd
#define CAST(size, from, to) _mm##size##_castpd##from##_pd##to
#define WIDEN(size, from) _mm##size##_zextpd##from##_pd##size
#else
#define INTRINSIC(name) name##_ps
#define CAST(size, from, to) _mm##size##_castps##from##_ps##to
#define WIDEN(size, from) _mm##size##_zextps##from##_ps##size
#endif

typedef vector loose_vector __attribute__((aligned(sizeof(real))));

enum { ELEMENT_BYTES = PARTS * sizeof(real) };

#if SMALL_BYTES == 64
ALWAYS_INLINE vector load_masked(const real *from, mask lanes, int reach) {
    if (reach * ELEMENT_BYTES <= 16)
        return WIDEN(512, 128)(INTRINSIC(_mm_maskz_loadu)(lanes, from));
    if (reach * ELEMENT_BYTES <= 32)
        return WIDEN(512, 256)(INTRINSIC(_mm256_maskz_loadu)(lanes, from));
    return INTRINSIC(_mm512_maskz_loadu)(lanes, from);
}

/* GCC would merge the narrowing and the store into a vextract, whose mask does not stop faults. */
ALWAYS_INLINE void store_masked(real *to, mask lanes, vector value, int reach) {
    __auto_type quarter = CAST(512, 512, 128)(value);
    __auto_type half = CAST(512, 512, 256)(value);
    __asm__("" : "+v"(quarter));
    __asm__("" : "+v"(half));
    if (reach * ELEMENT_BYTES <= 16)
        INTRINSIC(_mm_mask_storeu)(to, lanes, quarter);
    else if (reach * ELEMENT_BYTES <= 32)
        INTRINSIC(_mm256_mask_storeu)(to, lanes, half);
    else
        INTRINSIC(_mm512_mask_storeu)(to, lanes, value);
}
#elif SMALL_BYTES == 32
/* Moves each lane's bit to its sign. */
ALWAYS_INLINE __m256i spread(mask lanes) {
    return (__m256i)(((integers){0} + lanes) << (8 * sizeof(real) - 1 - lane_numbers()));
}

ALWAYS_INLINE vector load_masked(const real *from, mask lanes, int reach) {
    if (reach * ELEMENT_BYTES <= 16)
        return WIDEN(256,
                     128)(INTRINSIC(_mm_maskload)(from, _mm256_castsi256_si128(spread(lanes))));
    return INTRINSIC(_mm256_maskload)(from, spread(lanes));
}

/* Some processors take a dozen cycles over a masked store. */
ALWAYS_INLINE void store_masked(real *to, mask lanes, vector value, int reach) {
    if (lanes == LOW_BITS(reach))
        memcpy(to, &value, (size_t)reach * ELEMENT_BYTES);
    else if (reach * ELEMENT_BYTES <= 16)
        INTRINSIC(_mm_maskstore)
    (to, _mm256_castsi256_si128(spread(lanes)), CAST(256, 256, 128)(value));
    else INTRINSIC(_mm256_maskstore)(to, spread(lanes), value);
}
#else
/* Not NEVER_INLINE, which would hide from callers that these leave most registers alone. */
static __attribute__((noinline)) vector load_some(const real *from, mask lanes) {
    vector value = {0};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        if (lanes >> lane & 1)
            value[lane] = from[lane];
    return value;
}

static __attribute__((noinline)) void store_some(real *to, mask lanes, vector value) {
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        if (lanes >> lane & 1)
            to[lane] = value[lane];
}

ALWAYS_INLINE vector load_masked(const real *from, mask lanes, int reach) {
    (void)reach;
    return lanes == ALL_LANES ? *(const loose_vector *)from : load_some(from, lanes);
}

ALWAYS_INLINE void store_masked(real *to, mask lanes, vector value, int reach) {
    (void)reach;
    if (lanes == ALL_LANES)
        *(loose_vector *)to = value;
    else
        store_some(to, lanes, value);
}
#endif

/* A vector of a single element is never partial. */
ALWAYS_INLINE bool is_known(mask lanes, mask value) {
    return WIDTH == 1 ? value == ALL_LANES : __builtin_constant_p(lanes) && lanes == value;
}

ALWAYS_INLINE vector load(const real *from, mask lanes, int reach) {
    if (is_known(lanes, ALL_LANES))
        return *(const loose_vector *)from;
    if (is_known(lanes, 1))
        return (vector){from[0]};
    return load_masked(from, lanes, reach);
}

ALWAYS_INLINE void store(real *to, mask lanes, vector value, int reach) {
    if (is_known(lanes, ALL_LANES))
        *(loose_vector *)to = value;
    else if (is_known(lanes, 1))
        *to = value[0];
    else
        store_masked(to, lanes, value, reach);
}

/* The compiler would otherwise load the value anew for each use. */
ALWAYS_INLINE vector held(vector value) {
#if SMALL_BYTES > 16
    __asm__("" : "+v"(value));
#endif
    return value;
}

#endif
