/* The loops of vectors.c, included once for each real type. Lengths and steps count elements, and
 * the contiguous cases stand apart so that the compiler vectorises them. */

static void TYPED(copy)(int64_t length, int parts, const REAL *from, int64_t from_step, REAL *to,
                        int64_t to_step, bool conjugate) {
    for (int64_t i = 0; i < length; i++) {
        const REAL *source = from + i * from_step * parts;
        REAL *target = to + i * to_step * parts;
        target[0] = source[0];
        if (parts == 2)
            target[1] = conjugate ? -source[1] : source[1];
    }
}

ALSO_FOR("avx512f", "avx2")
static void TYPED(multiply_real)(int64_t length, int parts, REAL factor, const REAL *from,
                                 int64_t from_step, REAL *to, int64_t to_step, bool conjugate) {
    if (from_step == 1 && to_step == 1 && !conjugate) {
        for (int64_t i = 0; i < length * parts; i++)
            to[i] = factor * from[i];
        return;
    }
    if (from_step == 1 && to_step == 1 && parts == 2) {
        for (int64_t i = 0; i < length * 2; i += 2) {
            const REAL x = from[i], y = from[i + 1];
            to[i] = factor * x;
            to[i + 1] = -factor * y;
        }
        return;
    }
    for (int64_t i = 0; i < length; i++) {
        const REAL *source = from + i * from_step * parts;
        REAL *target = to + i * to_step * parts;
        target[0] = factor * source[0];
        if (parts == 2)
            target[1] = factor * (conjugate ? -source[1] : source[1]);
    }
}

ALWAYS_INLINE void TYPED(multiply_complex)(int64_t length, blasmux_scalar factor, const REAL *from,
                                           int64_t from_step, REAL *to, int64_t to_step,
                                           bool conjugate) {
    const REAL re = (REAL)factor.re, im = (REAL)factor.im;
    for (int64_t i = 0; i < length; i++) {
        const REAL *source = from + i * from_step * 2;
        const REAL x = source[0], y = conjugate ? -source[1] : source[1];
        to[i * to_step * 2] = re * x - im * y;
        to[i * to_step * 2 + 1] = re * y + im * x;
    }
}

static void TYPED(multiply)(int64_t length, int parts, blasmux_scalar factor, const REAL *from,
                            int64_t from_step, REAL *to, int64_t to_step, bool conjugate) {
    const REAL re = (REAL)factor.re;
    if ((REAL)factor.im == 0) {
        TYPED(multiply_real)(length, parts, re, from, from_step, to, to_step, conjugate);
    } else {
        TYPED(multiply_complex)(length, factor, from, from_step, to, to_step, conjugate);
    }
}

ALSO_FOR("avx2")
static void TYPED(multiply_in_place)(int64_t length, blasmux_scalar factor, REAL *vector,
                                     int64_t step) {
    if (step == 1)
        TYPED(multiply_complex)(length, factor, vector, 1, vector, 1, false);
    else
        TYPED(multiply_complex)(length, factor, vector, step, vector, step, false);
}

/* Vectorised by hand, since GCC 12's own version of the loop reads one step past the end. */
static blasmux_scalar TYPED(dot_complex)(int64_t length, const REAL *x, int64_t x_step,
                                         const REAL *y, int64_t y_step, bool conjugate) {
    typedef REAL parts __attribute__((vector_size(2 * sizeof(REAL))));
    parts by_re = {0}, by_im = {0}; /* the sums of y times each part of x */
    for (int64_t i = 0; i < length; i++) {
        parts element;
        memcpy(&element, y + i * y_step * 2, sizeof element);
        by_re += x[i * x_step * 2] * element;
        by_im += x[i * x_step * 2 + 1] * element;
    }
    return conjugate ? (blasmux_scalar){by_re[0] + by_im[1], by_re[1] - by_im[0]}
                     : (blasmux_scalar){by_re[0] - by_im[1], by_re[1] + by_im[0]};
}

static void TYPED(accumulate)(int64_t length, int parts, const REAL *restrict from,
                              blasmux_scalar factor, REAL *restrict to) {
    const REAL re = (REAL)factor.re, im = (REAL)factor.im;
    if (im == 0) {
        for (int64_t i = 0; i < length * parts; i++)
            to[i] = from[i] + re * to[i];
        return;
    }
    for (int64_t i = 0; i < length * 2; i += 2) {
        const REAL x = to[i], y = to[i + 1];
        to[i] = from[i] + (re * x - im * y);
        to[i + 1] = from[i + 1] + (re * y + im * x);
    }
}

#undef REAL
#undef TYPED
