/* C = alpha L R + beta C, on all of C or on one triangle. */
#ifndef SMALL_PRODUCT_H
#define SMALL_PRODUCT_H

#include "tile.h"

enum { BAND_ROWS = TILE_VECTORS * WIDTH };

/* Up to BAND_ROWS rows of a product, or on a triangle of a sum of two. */
struct band {
    struct term {
        struct left_factor left;
        struct right_factor right;
        struct number alpha;
    } terms[2];
    struct number beta;
    real *c;
    const real *old;          /* what C held: C itself, a copy, or NULL if beta is 0 */
    ptrdiff_t step, old_step; /* between columns */
    int row, rows, first_column, end_column, depth, term_count;
    mask flip; /* 0 for an upper triangle, and all ones for a lower */
};

/* Lower is what the upper triangle of the column before leaves out. */
ALWAYS_INLINE mask triangle_lanes(const struct band *band, ptrdiff_t diagonal) {
    return lanes_in(UPPER, diagonal - (band->flip & 1)) ^ band->flip;
}

/* All of C is loaded before any is stored, for the reason given at set_aside. */
ALWAYS_INLINE void finish_tile(const struct band *band, ptrdiff_t column, struct tile tile,
                               bool is_triangle) {
    int vectors = tile.vectors, count = tile.columns * vectors;
    mask owned[TILE_COLUMNS * TILE_VECTORS];
    UNROLLED
    for (int i = 0; i < count; i++) {
        owned[i] = lanes_of(&tile, i % vectors);
        if (is_triangle)
            owned[i] &= triangle_lanes(band, column + i / vectors - band->row -
                                                 (ptrdiff_t)(i % vectors) * WIDTH);
    }
    if (band->old) {
        const real *old = band->old + column * band->old_step;
        UNROLLED
        for (ptrdiff_t i = 0; i < count; i++)
            tile.sums[i / vectors][i % vectors] +=
                scaled(load(old + i / vectors * band->old_step + i % vectors * LANES, owned[i]),
                       band->beta);
    }
    ptrdiff_t step = band->step;
    real *c = band->c + column * step;
    UNROLLED
    for (ptrdiff_t i = 0; i < count; i++)
        store(c + i / vectors * step + i % vectors * LANES, owned[i],
              tile.sums[i / vectors][i % vectors]);
}

ALWAYS_INLINE void multiply_tile(const struct band *band, ptrdiff_t column, struct tile total,
                                 bool is_triangle) {
    const struct term *term = band->terms;
    do {
        struct tile tile = {total.vectors, total.columns, .last = total.last};
        struct right_factor right = term->right;
        right.first += column * right.across;
        accumulate(&tile, term->left, right, band->depth);
        UNROLLED
        for (int i = 0; i < tile.columns * tile.vectors; i++) {
            vector *sum = &total.sums[i / tile.vectors][i % tile.vectors];
            vector product = scaled(tile.sums[i / tile.vectors][i % tile.vectors], term->alpha);
            *sum = is_triangle ? *sum + product : product;
        }
    } while (is_triangle && ++term < band->terms + band->term_count);
    finish_tile(band, column, total, is_triangle);
}

ALWAYS_INLINE struct tile tile_of(const struct band *band, int vectors, int columns) {
    return (struct tile){vectors, columns,
                         .last = first_elements(band->rows - (vectors - 1) * WIDTH)};
}

/* Returns how many columns it has done. */
ALWAYS_INLINE int multiply_unmasked(const struct band *band, int vectors, int last_rows) {
    int column = 0;
    for (; column + TILE_COLUMNS <= band->end_column; column += TILE_COLUMNS)
        multiply_tile(band, column,
                      (struct tile){vectors, TILE_COLUMNS, .last = LOW_BITS(last_rows)}, false);
    return column;
}

ALWAYS_INLINE bool has_narrow_tiles(const struct band *band, bool is_triangle) {
    return SMALL_BYTES == 64 && !SMALL_COMPLEX && !is_triangle && band->rows <= 2;
}

ALWAYS_INLINE void multiply_columns(const struct band *band, int vectors, bool is_triangle) {
    int column = band->first_column;
    /* Unmasked stores can be forwarded to the next call's loads. */
    if (!is_triangle && band->rows == vectors * WIDTH)
        column = multiply_unmasked(band, vectors, WIDTH);
    else if (has_narrow_tiles(band, is_triangle) && vectors == 1)
        column = band->rows == 1 ? multiply_unmasked(band, 1, 1) : multiply_unmasked(band, 1, 2);
    for (; column + TILE_COLUMNS <= band->end_column; column += TILE_COLUMNS)
        multiply_tile(band, column, tile_of(band, vectors, TILE_COLUMNS), is_triangle);
    switch (band->end_column - column) {
    case 3: multiply_tile(band, column, tile_of(band, vectors, 3), is_triangle); break;
    case 2: multiply_tile(band, column, tile_of(band, vectors, 2), is_triangle); break;
    case 1: multiply_tile(band, column, tile_of(band, vectors, 1), is_triangle); break;
    default: break;
    }
}

/* A load waits for any masked store whose whole vector would overlap it. Where columns lie that
 * close, the tiles would run one after another, so C is read before the first of them. */
ALWAYS_INLINE void set_aside(struct band *band, vector copy[LARGEST_SIZE], bool is_triangle) {
    mask present = first_elements(band->rows);
    for (ptrdiff_t j = band->first_column; j < band->end_column; j++)
        copy[j] = load(band->c + j * band->step,
                       is_triangle ? present & triangle_lanes(band, j - band->row) : present);
    band->old = (const real *)copy;
    band->old_step = LANES;
}

ALWAYS_INLINE void multiply_band(struct band *band, bool is_triangle) {
    vector copy[LARGEST_SIZE];
    if (TILE_VECTORS > 1 && band->rows > WIDTH) {
        multiply_columns(band, TILE_VECTORS, is_triangle);
        return;
    }
    if (band->old && band->step < LANES && band->end_column > TILE_COLUMNS &&
        !has_narrow_tiles(band, is_triangle))
        set_aside(band, copy, is_triangle);
    multiply_columns(band, 1, is_triangle);
    band->old = NULL; /* it may point into this frame */
}

static NEVER_INLINE void multiply_whole(struct band *band) {
    multiply_band(band, false);
}

/* Leaves out the columns in which the band lies outside the triangle. */
static NEVER_INLINE void multiply_triangle(struct band *band, char uplo) {
    band->flip = uplo == 'U' ? 0 : ~0U;
    if (uplo == 'U')
        band->first_column = band->row;
    else
        band->end_column = band->row + band->rows;
    multiply_band(band, true);
}

/* For the rows from `row` on, of `rows` in all. The factors are still to be filled in. */
ALWAYS_INLINE void start_band(struct band *band, const blasmux_small_call *call, int row, int rows,
                              int depth) {
    band->terms[0].alpha = number_of(call->alpha);
    band->term_count = 1;
    band->beta = number_of(call->beta);
    band->c = (real *)call->c + (ptrdiff_t)row * PARTS;
    band->old = band->beta.re != 0 || band->beta.im != 0 ? band->c : NULL;
    band->step = band->old_step = call->ldc * PARTS;
    band->row = row;
    band->rows = at_most(rows - row, BAND_ROWS);
    band->first_column = 0;
    band->end_column = call->n;
    band->depth = depth;
}

ALWAYS_INLINE struct left_factor as_left(const void *matrix, int64_t stride, int row) {
    return (struct left_factor){(const real *)matrix + (ptrdiff_t)row * PARTS, LANES,
                                stride * PARTS};
}

/* A band of op(matrix), copied into `panels` if that is a transpose. */
ALWAYS_INLINE struct left_factor left_of(const struct band *band, const void *matrix,
                                         int64_t stride, char transpose,
                                         vector panels[TILE_VECTORS][LARGEST_SIZE]) {
    if (transpose == 'N')
        return as_left(matrix, stride, band->row);
    for (int v = 0; v < TILE_VECTORS && v * WIDTH < band->rows; v++) {
        struct lines lines =
            lines_of(matrix, stride, band->row + v * WIDTH, band->row + band->rows, band->depth);
        gather(panels[v], lines.first, lines.step, lines.count, lines.length);
        if (SMALL_COMPLEX && transpose == 'C')
            conjugate_panel(panels[v], band->depth);
    }
    return panels_as_left(panels[0]);
}

ALWAYS_INLINE struct right_factor right_of(const blasmux_small_call *call) {
    return as_right(call->b, call->ldb, call->transb != 'N', call->transb == 'C');
}

#endif
