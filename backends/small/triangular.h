/* trmm and trsm, as X = alpha X T or X T = alpha X on a panel, with T upper triangular. The left
 * side is transposed into that form, and a lower triangle is walked backwards. */
#ifndef SMALL_TRIANGULAR_H
#define SMALL_TRIANGULAR_H

#include "tile.h"

#include <math.h>

/* Dividing by a complex entry is multiplying by `turn`, and then dividing by `size` unless that
 * is 1. */
struct divisor {
    struct number turn;
    real size;
};

struct triangle {
    struct right_factor entries;
    struct number alpha;
    int order;
    bool is_unit;
    vector *x;
    ptrdiff_t direction;            /* of x: 1 or -1 */
    const struct divisor *divisors; /* for a complex solve */
};

/* A reciprocal far from the ends of the range, and otherwise Smith's method, which overflows only
 * if the quotient does. */
ALWAYS_INLINE struct divisor divisor_of(struct number entry) {
    double magnitude = fabs(entry.re) + fabs(entry.im);
    if (LIKELY(magnitude > 0x1p-50 && magnitude < 0x1p50)) {
        real inverse = 1 / (entry.re * entry.re + entry.im * entry.im);
        return (struct divisor){{entry.re * inverse, -entry.im * inverse}, 1};
    }
    if (fabs(entry.re) >= fabs(entry.im)) {
        real ratio = entry.im == 0 ? 0 : entry.im / entry.re;
        return (struct divisor){{1, -ratio}, entry.re + entry.im * ratio};
    }
    real ratio = entry.re / entry.im;
    return (struct divisor){{ratio, -1}, entry.im + entry.re * ratio};
}

/* What the columns before `first` contribute to those from it on. */
ALWAYS_INLINE struct tile earlier_terms(const struct triangle *triangle, int first, int columns) {
    struct tile tile = {1, columns, .last = ALL_LANES};
    struct right_factor right = triangle->entries;
    right.first += first * right.across;
    if (first > 0)
        accumulate(&tile, (struct left_factor){(real *)triangle->x, 0, triangle->direction * LANES},
                   right, first);
    return tile;
}

ALWAYS_INLINE vector divided(vector value, struct divisor divisor) {
    value = times(value, divisor.turn);
    return LIKELY(divisor.size == 1) ? value : value / divisor.size;
}

ALWAYS_INLINE void solve_columns(const struct triangle *triangle, int first, int columns) {
    struct tile tile = earlier_terms(triangle, first, columns);
    vector solved[TILE_COLUMNS];
    UNROLLED
    for (int j = 0; j < columns; j++) {
        int column = first + j;
        vector *x = triangle->x + column * triangle->direction;
        vector value = scaled(*x, triangle->alpha) - tile.sums[j][0];
        UNROLLED
        for (int p = 0; p < j; p++)
            value -= times(solved[p], entry_of(triangle->entries, first + p, column));
        if (!triangle->is_unit && SMALL_COMPLEX)
            value = divided(value, triangle->divisors[column]);
        else if (!triangle->is_unit)
            value /= entry_of(triangle->entries, column, column).re;
        *x = solved[j] = value;
    }
}

ALWAYS_INLINE void transform_columns(const struct triangle *triangle, int first, int columns) {
    struct tile tile = earlier_terms(triangle, first, columns);
    vector given[TILE_COLUMNS];
    UNROLLED
    for (int j = 0; j < columns; j++) {
        int column = first + j;
        vector *x = triangle->x + column * triangle->direction;
        vector value = given[j] = *x;
        if (!triangle->is_unit)
            value = times(value, entry_of(triangle->entries, column, column));
        UNROLLED
        for (int p = 0; p < j; p++)
            value += times(given[p], entry_of(triangle->entries, first + p, column));
        *x = scaled(value + tile.sums[j][0], triangle->alpha);
    }
}

/* The odd columns come first, where they have the fewest terms. */
ALWAYS_INLINE void solve_panel(const struct triangle *triangle) {
    int first = 0;
    for (; first < triangle->order % TILE_COLUMNS; first++)
        solve_columns(triangle, first, 1);
    for (; first < triangle->order; first += TILE_COLUMNS)
        solve_columns(triangle, first, TILE_COLUMNS);
}

ALWAYS_INLINE void transform_panel(const struct triangle *triangle) {
    int end = triangle->order;
    for (; end >= TILE_COLUMNS; end -= TILE_COLUMNS)
        transform_columns(triangle, end - TILE_COLUMNS, TILE_COLUMNS);
    for (; end > 0; end--)
        transform_columns(triangle, end - 1, 1);
}

ALWAYS_INLINE struct triangle triangle_of(const blasmux_small_call *call, vector *panel) {
    bool is_transposed = (call->transa != 'N') != (call->side == 'L');
    struct triangle triangle = {
        .entries = as_right(call->a, call->lda, is_transposed, call->transa == 'C'),
        .alpha = number_of(call->alpha),
        .order = call->side == 'L' ? call->m : call->n,
        .is_unit = call->diag == 'U',
        .x = panel,
        .direction = 1};
    if ((call->uplo == 'U') == is_transposed) {
        struct right_factor *entries = &triangle.entries;
        entries->first += (triangle.order - 1) * (entries->down + entries->across);
        entries->down = -entries->down;
        entries->across = -entries->across;
        triangle.x += triangle.order - 1;
        triangle.direction = -1;
    }
    return triangle;
}

ALWAYS_INLINE void apply_triangle(const blasmux_small_call *call, bool solves) {
    vector panel[LARGEST_SIZE];
    struct divisor divisors[LARGEST_SIZE];
    struct triangle triangle = triangle_of(call, panel);
    triangle.divisors = divisors;
    for (int j = 0; SMALL_COMPLEX && solves && !triangle.is_unit && j < triangle.order; j++)
        divisors[j] = divisor_of(entry_of(triangle.entries, j, j));

    bool is_left = call->side == 'L';
    int count = is_left ? call->n : call->m;
    ptrdiff_t step = call->ldb * PARTS;
    for (int start = 0; start < count; start += WIDTH) {
        struct lines lines = lines_of(call->b, call->ldb, is_left ? start : 0, count, call->m);
        real *rows = (real *)call->b + (ptrdiff_t)start * PARTS;
        mask present = first_elements(count - start);
        if (is_left)
            gather(panel, lines.first, lines.step, lines.count, lines.length);
        for (int j = 0; !is_left && j < triangle.order; j++)
            panel[j] = load(rows + j * step, present);
        if (solves)
            solve_panel(&triangle);
        else
            transform_panel(&triangle);
        if (is_left)
            scatter(panel, lines.first, lines.step, lines.count, lines.length);
        for (int j = 0; !is_left && j < triangle.order; j++)
            store(rows + j * step, present, panel[j]);
    }
}

#endif
