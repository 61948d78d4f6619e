/* Describes trmm and trsm as X = alpha X T or X T = alpha X with T upper triangular, and applies a
 * block on T's diagonal to a tile. The left side is transposed into that form, and a lower triangle
 * is walked backwards. */
#ifndef SMALL_TRIANGLE_H
#define SMALL_TRIANGLE_H

#include "tile.h"

#include <math.h>

/* Dividing by a complex entry is multiplying by `factor`, and then dividing by `size` if that is
 * needed. */
struct divisor {
    struct number factor;
    real size;
    bool needs_size;
};

struct triangle {
    struct right_factor entries;
    struct number alpha;
    int order;
    bool is_unit, is_scaled, is_reversed;
    struct divisor divisors[SMALL_COMPLEX ? LARGEST_ORDER : 1]; /* for a complex solve */
};

ALWAYS_INLINE void set_triangle(struct triangle *triangle, const blasmux_small_call *call) {
    bool is_transposed = (call->transa != 'N') != (call->side == 'L');
    struct right_factor entries = as_right(call->a, call->lda, is_transposed, call->transa == 'C');
    triangle->alpha = number_of(call->alpha);
    triangle->order = call->side == 'L' ? call->m : call->n;
    triangle->is_unit = call->diag == 'U';
    triangle->is_scaled = !is_one(call->alpha);
    triangle->is_reversed = (call->uplo == 'U') == is_transposed;
    if (triangle->is_reversed) {
        entries.first += (triangle->order - 1) * (entries.down + entries.across);
        entries.down = -entries.down;
        entries.across = -entries.across;
    }
    triangle->entries = entries;
}

/* Smith's method, which overflows only if the quotient does. */
static NEVER_INLINE void set_extreme_divisor(struct divisor *divisor, struct number entry) {
    if (fabs(entry.re) >= fabs(entry.im)) {
        real ratio = entry.im == 0 ? 0 : entry.im / entry.re;
        *divisor = (struct divisor){{1, -ratio}, entry.re + entry.im * ratio, true};
    } else {
        real ratio = entry.re / entry.im;
        *divisor = (struct divisor){{ratio, -1}, entry.im + entry.re * ratio, true};
    }
}

/* Far from the ends of the range, a reciprocal will do. */
ALWAYS_INLINE void set_divisors(struct triangle *triangle) {
    const real *diagonal = triangle->entries.first;
    for (int j = 0; j < triangle->order; j++) {
        struct divisor *divisor = &triangle->divisors[j];
        struct number entry = number_at(diagonal);
        real magnitude = (real)fabs(entry.re) + (real)fabs(entry.im);
        if (LIKELY(magnitude > 0x1p-50F && magnitude < 0x1p50F)) {
            real inverse = 1 / (entry.re * entry.re + entry.im * entry.im);
            divisor->factor = (struct number){entry.re * inverse, -entry.im * inverse};
            divisor->needs_size = false;
        } else {
            set_extreme_divisor(divisor, entry);
        }
        diagonal += triangle->entries.down + triangle->entries.across;
    }
}

ALWAYS_INLINE vector divided(vector value, const struct triangle *triangle, int column,
                             const real *diagonal, signs turn) {
    if (!SMALL_COMPLEX)
        return value / *diagonal;
    const struct divisor *divisor = &triangle->divisors[column];
    value = times(value, divisor->factor, turn);
    return UNLIKELY(divisor->needs_size) ? value / divisor->size : value;
}

ALWAYS_INLINE const real *diagonal_entry(const struct triangle *triangle, int column) {
    return triangle->entries.first + column * (triangle->entries.down + triangle->entries.across);
}

/* Adds column `from` of the tile, times the entries to the right of `diagonal`, to the later
 * columns. */
ALWAYS_INLINE void spread_column(struct tile *x, const vector *values, int from,
                                 const real *diagonal, const struct right_factor *entries) {
    FOR_EACH_SUM (x)
        if (j > from)
            x->sums[i] = plus_product(x->sums[i], values[v],
                                      number_at(diagonal + (j - from) * entries->across),
                                      quarter_turn(entries->is_conjugated));
}

/* The tile has the columns from `first` on, less what the earlier ones contribute. */
ALWAYS_INLINE void substitute(struct tile *x, const struct triangle *triangle, int first) {
    const struct right_factor *entries = &triangle->entries;
    const real *diagonal = diagonal_entry(triangle, first);
    int columns = x->columns, vectors = x->vectors;
    UNROLLED
    for (int j = 0; j < columns; j++) {
        vector *column = &x->sums[(ptrdiff_t)j * vectors], opposite[TILE_VECTORS];
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            if (!triangle->is_unit)
                column[v] = divided(column[v], triangle, first + j, diagonal,
                                    quarter_turn(entries->is_conjugated));
            opposite[v] = -column[v];
        }
        spread_column(x, opposite, j, diagonal, entries);
        diagonal = opaque(diagonal + entries->down + entries->across);
    }
}

/* Multiplies the tile by the block on the diagonal from `first` on. */
ALWAYS_INLINE void transform(struct tile *x, const struct triangle *triangle, int first) {
    const struct right_factor *entries = &triangle->entries;
    const real *diagonal = diagonal_entry(triangle, first + x->columns - 1);
    UNROLLED
    for (int j = x->columns - 1; j >= 0; j--) {
        vector *column = &x->sums[(ptrdiff_t)j * x->vectors];
        spread_column(x, column, j, diagonal, entries);
        UNROLLED
        for (int v = 0; v < x->vectors; v++)
            if (!triangle->is_unit)
                column[v] =
                    times(column[v], number_at(diagonal), quarter_turn(entries->is_conjugated));
        diagonal = opaque(diagonal - entries->down - entries->across);
    }
}

#endif
