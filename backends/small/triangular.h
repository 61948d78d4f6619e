/* trmm and trsm: takes B through the triangle in strips of rows, block by block. */
#ifndef SMALL_TRIANGULAR_H
#define SMALL_TRIANGULAR_H

#include "panel.h"
#include "triangle.h"

enum { BLOCK = 4 }; /* the columns of X that are in registers together */

/* Rows of X: `vectors` in each column, the last with the lanes of `last`. */
struct strip {
    real *first;
    ptrdiff_t step;
    int vectors;
    mask last;
    bool solves;
};

/* Only a block that `has_earlier` columns may start after the first. */
ALWAYS_INLINE void apply_block(const struct triangle *triangle, struct strip strip, int first,
                               int columns, bool has_earlier) {
    struct tile x, earlier;
    start_tile(&x, strip.vectors, columns, strip.last);
    start_tile(&earlier, strip.vectors, columns, strip.last);
    struct right_factor above = triangle->entries;
    above.first += first * above.across;
    if (has_earlier)
        accumulate(&earlier, (struct left_factor){strip.first, strip.step}, above, first);
    real *place = strip.first + first * strip.step;
    load_tile(&x, place, strip.step);
    if (!strip.solves)
        transform(&x, triangle, first);
    if (strip.solves && triangle->is_scaled)
        scale_tile(&x, triangle->alpha, false);
    if (has_earlier)
        FOR_EACH_SUM (&x)
            x.sums[i] += strip.solves ? -earlier.sums[i] : earlier.sums[i];
    if (strip.solves)
        substitute(&x, triangle, first);
    if (!strip.solves && triangle->is_scaled)
        scale_tile(&x, triangle->alpha, false);
    store_tile(&x, opaque(place), strip.step, false);
}

ALWAYS_INLINE void apply_first_block(const struct triangle *triangle, struct strip strip,
                                     int columns) {
    switch (columns) {
    case 1: apply_block(triangle, strip, 0, 1, false); break;
    case 2: apply_block(triangle, strip, 0, 2, false); break;
    case 3: apply_block(triangle, strip, 0, 3, false); break;
    default: apply_block(triangle, strip, 0, BLOCK, false);
    }
}

ALWAYS_INLINE struct strip strip_of(const struct triangle *triangle, real *first, ptrdiff_t step) {
    return (struct strip){triangle->is_reversed ? first + (triangle->order - 1) * step : first,
                          triangle->is_reversed ? -step : step, 1, .last = ALL_LANES};
}

/* The odd columns come first, where they have the fewest terms. A product overwrites the columns
 * from the last to the first. */
ALWAYS_INLINE void apply_to_vectors(const struct triangle *triangle, vector *band, int vectors,
                                    bool solves) {
    struct strip strip = strip_of(triangle, (real *)band, (ptrdiff_t)BAND_PITCH * LANES);
    strip.vectors = vectors;
    strip.solves = solves;
    int order = triangle->order, odd = (int)((order - 1U) % BLOCK) + 1;
    for (int first = order - BLOCK; !solves && first > 0; first -= BLOCK)
        apply_block(triangle, strip, first, BLOCK, true);
    apply_first_block(triangle, strip, odd);
    for (int first = odd; solves && first < order; first += BLOCK)
        apply_block(triangle, strip, first, BLOCK, true);
}

typedef void band_function(const struct triangle *triangle, vector *band);

static void transform_panel(const struct triangle *triangle, vector *band) {
    apply_to_vectors(triangle, band, 1, false);
}

static void transform_band(const struct triangle *triangle, vector *band) {
    apply_to_vectors(triangle, band, BAND_PITCH, false);
}

static void solve_panel(const struct triangle *triangle, vector *band) {
    apply_to_vectors(triangle, band, 1, true);
}

static void solve_band(const struct triangle *triangle, vector *band) {
    apply_to_vectors(triangle, band, BAND_PITCH, true);
}

static band_function *const BAND_FUNCTIONS[2][BAND_PITCH] = {{transform_panel, transform_band},
                                                             {solve_panel, solve_band}};

ALWAYS_INLINE void apply_to_band(const struct triangle *triangle, vector *band, int rows,
                                 bool solves) {
    BAND_FUNCTIONS[solves][rows > WIDTH](triangle, band);
}

/* The next band is gathered before this one is scattered, since a load waits for any masked store
 * near it. */
static NEVER_INLINE void apply_on_left(const struct triangle *triangle, real *b, ptrdiff_t step,
                                       int count, bool solves) {
    vector bands[2][LARGEST_ORDER * BAND_PITCH];
    int order = triangle->order;
    gather(bands[0], BAND_PITCH, b, step, at_most(count, BAND_ROWS), order);
    for (int i = 0; count > 0; i ^= 1, count -= BAND_ROWS, b += BAND_ROWS * step) {
        apply_to_band(triangle, bands[i], count, solves);
        if (count > BAND_ROWS)
            gather(bands[i ^ 1], BAND_PITCH, b + BAND_ROWS * step, step,
                   at_most(count - BAND_ROWS, BAND_ROWS), order);
        scatter(bands[i], BAND_PITCH, b, step, at_most(count, BAND_ROWS), order);
    }
}

ALWAYS_INLINE void apply_to_copy(const struct triangle *triangle, real *b, ptrdiff_t step,
                                 int vectors, mask last, bool solves) {
    vector band[LARGEST_ORDER * BAND_PITCH];
    ptrdiff_t order = triangle->order;
    struct tile column;
    start_tile(&column, vectors, 1, last);
    for (ptrdiff_t j = 0; j < order; j++) {
        load_tile(&column, b + j * step, 0);
        store_panel(band + j * BAND_PITCH, 1, column.sums, vectors);
    }
    apply_to_band(triangle, band, vectors * WIDTH, solves);
    for (ptrdiff_t j = 0; j < order; j++) {
        load_lines(column.sums, (real *)(band + j * BAND_PITCH), LANES, vectors, ALL_LANES, WIDTH,
                   vectors);
        store_tile(&column, b + j * step, 0, false);
    }
}

static NEVER_INLINE void apply_on_right(const struct triangle *triangle, real *b, ptrdiff_t step,
                                        int count, bool solves) {
    for (; count > WIDTH; count -= BAND_ROWS, b += (ptrdiff_t)BAND_ROWS * PARTS)
        apply_to_copy(triangle, b, step, BAND_PITCH, first_elements(at_most(count - WIDTH, WIDTH)),
                      solves);
    if (count > 0)
        apply_to_copy(triangle, b, step, 1, first_elements(count), solves);
}

ALWAYS_INLINE void apply_in_place(const struct triangle *triangle, struct strip strip, int count,
                                  int order) {
    do {
        strip.last = first_elements(at_most(count, WIDTH));
        apply_block(triangle, strip, 0, order, false);
        strip.first += LANES;
    } while ((count -= WIDTH) > 0);
}

/* A single block needs no copy. */
ALWAYS_INLINE void apply_short(const struct triangle *triangle, real *b, ptrdiff_t step, int count,
                               bool solves) {
    struct strip strip = strip_of(triangle, b, step);
    strip.solves = solves;
    switch (triangle->order) {
    case 1: apply_in_place(triangle, strip, count, 1); break;
    case 2: apply_in_place(triangle, strip, count, 2); break;
    case 3: apply_in_place(triangle, strip, count, 3); break;
    default: apply_in_place(triangle, strip, count, BLOCK);
    }
}

ALWAYS_INLINE void apply_triangle(const blasmux_small_call *call, bool solves) {
    struct triangle triangle;
    set_triangle(&triangle, call);
    if (SMALL_COMPLEX && solves && !triangle.is_unit)
        set_divisors(&triangle);
    bool is_left = call->side == 'L';
    int count = is_left ? call->n : call->m;
    /* A single row without gaps is a column too. */
    if (is_left && call->ldb > 1)
        apply_on_left(&triangle, call->b, call->ldb * PARTS, count, solves);
    else if (triangle.order > BLOCK)
        apply_on_right(&triangle, call->b, call->ldb * PARTS, count, solves);
    else
        apply_short(&triangle, call->b, call->ldb * PARTS, count, solves);
}

#endif
