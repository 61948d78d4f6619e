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

static void TYPED(multiply_real)(int64_t length, int parts, REAL factor, const REAL *from,
                                 int64_t from_step, REAL *to, int64_t to_step, bool conjugate) {
    if (from_step == 1 && to_step == 1 && !conjugate) {
        for (int64_t i = 0; i < length * parts; i++)
            to[i] = factor * from[i];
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

static void TYPED(multiply)(int64_t length, int parts, blasmux_scalar factor, const REAL *from,
                            int64_t from_step, REAL *to, int64_t to_step, bool conjugate) {
    const REAL re = (REAL)factor.re, im = (REAL)factor.im;
    if (im == 0) {
        TYPED(multiply_real)(length, parts, re, from, from_step, to, to_step, conjugate);
        return;
    }
    for (int64_t i = 0; i < length; i++) {
        const REAL *source = from + i * from_step * 2;
        const REAL x = source[0], y = conjugate ? -source[1] : source[1];
        to[i * to_step * 2] = re * x - im * y;
        to[i * to_step * 2 + 1] = re * y + im * x;
    }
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
