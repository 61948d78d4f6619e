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

void vector_multiply_complex(blasmux_precision precision, int64_t length, blasmux_scalar factor,
                             struct strided vector) {
    if (blasmux_is_double(precision))
        multiply_in_place_double(length, factor, vector.first, vector.step);
    else
        multiply_in_place_float(length, factor, vector.first, vector.step);
}

blasmux_scalar vector_dot_complex(blasmux_precision precision, int64_t length, struct strided x,
                                  struct strided y, bool conjugate) {
    return blasmux_is_double(precision)
               ? dot_complex_double(length, x.first, x.step, y.first, y.step, conjugate)
               : dot_complex_float(length, x.first, x.step, y.first, y.step, conjugate);
}

/* These two keep several sums, so that no addition waits for the one before. */
ALWAYS_INLINE double strided_dot(int64_t length, const float *x, int64_t x_step, const float *y,
                                 int64_t y_step) {
    double even = length % 2 ? (double)x[0] * y[0] : 0, odd = 0;
    for (int64_t i = length % 2; i < length; i += 2) {
        even += (double)x[i * x_step] * y[i * y_step];
        odd += (double)x[(i + 1) * x_step] * y[(i + 1) * y_step];
    }
    return even + odd;
}

enum { BLOCK = 32 };

ALSO_FOR("avx512f", "avx2")
static double contiguous_dot(int64_t length, const float *x, const float *y) {
    double sums[BLOCK];
    for (int i = 0; i < BLOCK; i++)
        sums[i] = (double)x[i] * y[i];
    int64_t done = BLOCK;
    for (; done + BLOCK <= length; done += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            sums[i] += (double)x[done + i] * y[done + i];
    double sum = strided_dot(length - done, x + done, 1, y + done, 1);
    for (int i = 0; i < BLOCK; i += 4)
        sum += sums[i] + sums[i + 1] + (sums[i + 2] + sums[i + 3]);
    return sum;
}

double vector_dot_in_double(int64_t length, struct strided x, struct strided y) {
    if (x.step == 1 && y.step == 1 && length >= BLOCK)
        return contiguous_dot(length, x.first, y.first);
    return strided_dot(length, x.first, x.step, y.first, y.step);
}

/* `size` is a constant, so that each element takes one instruction. */
ALWAYS_INLINE void clear_strided(int64_t length, struct strided vector, int64_t size) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < length; i++)
        memset((char *)vector.first + i * vector.step * size, 0, (size_t)size);
}

void vector_scale(blasmux_precision precision, int64_t length, blasmux_scalar factor,
                  struct strided vector) {
    if (!is_zero(factor))
        vector_multiply(precision, length, factor, vector, vector, false);
    else if (vector.step == 1)
        memset(vector.first, 0, (size_t)length * blasmux_element_size(precision));
    else if (blasmux_element_size(precision) == sizeof(float))
        clear_strided(length, vector, sizeof(float));
    else if (blasmux_element_size(precision) == sizeof(double))
        clear_strided(length, vector, sizeof(double));
    else
        clear_strided(length, vector, 2 * sizeof(double));
}

void vector_accumulate(blasmux_precision precision, int64_t length, const void *from,
                       blasmux_scalar factor, void *to) {
    if (blasmux_is_double(precision))
        accumulate_double(length, parts_of(precision), from, factor, to);
    else
        accumulate_float(length, parts_of(precision), from, factor, to);
}
