/* The transposition of matrix_copy.c, included once for each real type. It works on pairs of reals:
 * the parts of a complex element, or two rows of a real column. */

typedef REAL TYPED(pair) __attribute__((vector_size(2 * sizeof(REAL))));
#define PAIR TYPED(pair)

ALWAYS_INLINE PAIR TYPED(get)(const REAL *from) {
    PAIR value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Stores each half of `value` times `straight`, plus the other half times `crossed`. */
ALWAYS_INLINE void TYPED(put)(REAL *to, PAIR value, enum kind kind, PAIR straight, PAIR crossed) {
    PAIR product = value * straight;
    if (kind == ALL_COMPLEX)
        product += (PAIR){value[1], value[0]} * crossed;
    memcpy(to, &product, sizeof product);
}

/* Two complex elements, or two real blocks of 2 x 2. On the diagonal they are the same. */
ALWAYS_INLINE void TYPED(exchange)(REAL *upper, REAL *lower, int64_t stride, enum kind kind,
                                   PAIR straight, PAIR crossed) {
    PAIR above = TYPED(get)(upper), below = TYPED(get)(lower);
    if (kind == ALL_REAL) {
        PAIR next_above = TYPED(get)(upper + stride), next_below = TYPED(get)(lower + stride);
        TYPED(put)(upper + stride, (PAIR){below[1], next_below[1]}, kind, straight, crossed);
        TYPED(put)(lower + stride, (PAIR){above[1], next_above[1]}, kind, straight, crossed);
        above = (PAIR){above[0], next_above[0]};
        below = (PAIR){below[0], next_below[0]};
    }
    TYPED(put)(upper, below, kind, straight, crossed);
    TYPED(put)(lower, above, kind, straight, crossed);
}

/* `kind` is a constant. A real matrix has an even order. */
ALWAYS_INLINE void TYPED(exchange_all)(REAL *first, int64_t order, int64_t stride, enum kind kind,
                                       PAIR straight, PAIR crossed) {
    int parts = kind == ALL_REAL ? 1 : 2, step = 2 / parts;
    for (int64_t top = 0; top < order; top += STRIP) {
        for (int64_t column = top; column < order; column += step) {
            for (int64_t row = top; row < MIN(top + STRIP, column + 1); row += step) {
                REAL *upper = first + (row + column * stride) * parts;
                REAL *lower = first + (column + row * stride) * parts;
                TYPED(exchange)(upper, lower, stride, kind, straight, crossed);
            }
        }
    }
}

/* A real factor keeps complex parts apart, so that an infinity in one leaves the other alone. */
static NEVER_INLINE void TYPED(transpose)(REAL *first, int64_t order, int64_t stride,
                                          bool is_complex, REAL re, REAL im, bool conjugate) {
    const PAIR straight = {re, conjugate ? -re : re}, crossed = {conjugate ? im : -im, im};
    if (is_complex && im != 0) {
        TYPED(exchange_all)(first, order, stride, ALL_COMPLEX, straight, crossed);
    } else if (is_complex) {
        TYPED(exchange_all)(first, order, stride, REAL_FACTOR, straight, crossed);
    } else {
        int64_t even = order & ~1;
        TYPED(exchange_all)(first, even, stride, ALL_REAL, straight, crossed);
        for (int64_t i = 0; even < order && i < order; i++) {
            const REAL above = first[i + even * stride], below = first[even + i * stride];
            first[i + even * stride] = re * below;
            first[even + i * stride] = re * above;
        }
    }
}

#undef PAIR
#undef REAL
#undef TYPED
