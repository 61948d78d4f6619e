/* symm and hemm: bands of A are made whole on the stack, and multiplied as in gemm. */
#ifndef SMALL_SYMMETRIC_H
#define SMALL_SYMMETRIC_H

#include "panel.h"
#include "product.h"

ALWAYS_INLINE vector without(vector value, integers is_dropped) {
    return (vector)((integers)value & ~is_dropped);
}

ALWAYS_INLINE void mirror_square(vector *panel, const real *line, const blasmux_small_call *call,
                                 int count, bool is_hermitian, int edge) {
    const mask *triangle = triangle_masks(call->uplo == 'U');
    mask present = first_elements(count);
    ptrdiff_t step = call->lda * PARTS;
    vector stored[WIDTH], mirrored[WIDTH];
    UNROLLED
    for (int j = 0; j < edge; j++, line = opaque(line + step))
        stored[j] = mirrored[j] =
            j == 0 || j < count ? load(line, present & triangle[j], edge) : (vector){0};
    transpose(mirrored, edge, edge);
    signs flip = conjugation(SMALL_COMPLEX && is_hermitian);
    integers is_flipped = (integers)(flip != 0);
    UNROLLED
    for (int j = 0; j < edge; j++) {
        integers is_diagonal = (integers)(lane_numbers() / PARTS == (lane_integer)j);
        panel[(ptrdiff_t)j * BAND_PITCH] = without(stored[j], is_diagonal & is_flipped) +
                                           without(negated(mirrored[j], flip), is_diagonal);
    }
}

/* A square of at most WIDTH on the diagonal. */
static NEVER_INLINE void gather_diagonal(vector *panel, const real *corner,
                                         const blasmux_small_call *call, int count,
                                         bool is_hermitian) {
    WITH_EDGE(count, mirror_square, panel, corner, call, count, is_hermitian);
}

/* The rows from `start` on. On one side of the diagonal they are stored as they are, and on the
 * other as columns. */
ALWAYS_INLINE void gather_symmetric(vector *panel, const blasmux_small_call *call, int order,
                                    ptrdiff_t start, bool is_hermitian) {
    ptrdiff_t step = call->lda * PARTS;
    const real *lines = (const real *)call->a + start * step;
    int count = at_most(order - (int)start, WIDTH);
    gather_diagonal(panel + start * BAND_PITCH, lines + start * PARTS, call, count, is_hermitian);

    bool is_upper = call->uplo == 'U';
    ptrdiff_t end = start + count, from = is_upper ? 0 : end, to = is_upper ? start : order;
    if (from < to)
        gather(panel + from * BAND_PITCH, BAND_PITCH, lines + from * PARTS, step, count,
               (int)(to - from));
    for (ptrdiff_t j = from; j < to && SMALL_COMPLEX && is_hermitian; j++)
        panel[j * BAND_PITCH] = negated(panel[j * BAND_PITCH], conjugation(true));

    const real *rows = (const real *)call->a + start * PARTS;
    mask present = first_elements(count);
    for (ptrdiff_t j = is_upper ? end : 0; j < (is_upper ? order : start); j++)
        panel[j * BAND_PITCH] = load(rows + j * step, present, WIDTH);
}

/* On the right, rows of A serve as its columns, once transposed or conjugated. */
ALWAYS_INLINE void start_symmetric(struct product *product, const blasmux_small_call *call,
                                   vector *band, bool is_left, bool is_hermitian) {
    set_product(product, call,
                is_left ? (struct left_factor){(real *)band, (ptrdiff_t)BAND_PITCH * LANES}
                        : (struct left_factor){call->b, call->ldb * PARTS},
                false,
                is_left ? as_right(call->b, call->ldb, false, false)
                        : as_right(band, BAND_ROWS, true, is_hermitian),
                is_left ? call->m : call->n);
}

static NEVER_INLINE void symmetric_in_bands(const blasmux_small_call *call, bool is_hermitian) {
    vector band[LARGEST_ORDER * BAND_PITCH];
    bool is_left = call->side == 'L';
    struct product product;
    start_symmetric(&product, call, band, is_left, is_hermitian);
    int order = product.depth;
    for (int start = 0; start < order; start += BAND_ROWS) {
        int count = at_most(order - start, BAND_ROWS);
        for (int v = 0; v < vectors_for(count); v++)
            gather_symmetric(band + v, call, order, start + v * WIDTH, is_hermitian);
        multiply(&product, DOWN, is_left ? count : call->m, is_left ? call->n : count);
        product.output.first += BAND_ROWS * (is_left ? PARTS : product.output.step);
    }
}

ALWAYS_INLINE void symmetric_product(const blasmux_small_call *call, bool is_hermitian) {
    bool is_left = call->side == 'L';
    int order = is_left ? call->m : call->n;
    if (order > WIDTH) {
        symmetric_in_bands(call, is_hermitian);
        return;
    }
    vector band[WIDTH * BAND_PITCH];
    gather_diagonal(band, call->a, call, order, is_hermitian);
    struct product product;
    start_symmetric(&product, call, band, is_left, is_hermitian);
    multiply(&product, DOWN, call->m, call->n);
}

#endif
