/* Real tiles for products whose columns would leave most of a vector empty. */
#ifndef SMALL_THIN_H
#define SMALL_THIN_H

#include "panel.h"
#include "term.h"

enum { DOT_ROWS = 4 };

ALWAYS_INLINE vector folded(vector sum, lane_integer span) {
    return sum + shuffle(sum, sum, lane_numbers() ^ span);
}

ALWAYS_INLINE vector zipped_sum(vector first, vector second) {
    return zip(first, second, 0) + zip(first, second, 1);
}

ALWAYS_INLINE vector woven_sum(vector first, vector second) {
    return weave(first, second, GROUP, 0) + weave(first, second, GROUP, 1);
}

/* Element i of the result is the total of sums[i]. */
ALWAYS_INLINE vector totals(const vector *sums, int count) {
    vector total;
    if (count == 1)
        total = folded(folded(sums[0], 1), 2);
    else if (count == 2)
        total = folded(zipped_sum(sums[0], sums[1]), 2);
    else if (GROUP == 4)
        total = zipped_sum(zipped_sum(sums[0], sums[2]), zipped_sum(sums[1], sums[count - 1]));
    else
        total = woven_sum(zipped_sum(sums[0], sums[1]), zipped_sum(sums[2], sums[count - 1]));
    UNROLLED
    for (int span = DOT_ROWS; span < LANES; span *= 2)
        total = folded(total, span);
    return total;
}

/* Adds a vector of each row times a vector of each column, and steps back. */
ALWAYS_INLINE void add_dot_products(struct tile *dots, struct cursor *at, mask lanes) {
    vector row[DOT_ROWS], column = {0};
    FOR_EACH_SUM (dots) {
        if (j == 0)
            row[v] = held(load(at->left.first + v * at->left.across, lanes, WIDTH));
        if (v == 0)
            column = load(column_at(at, j), lanes, WIDTH);
        if (v == 0 && dots->vectors > 1)
            column = held(column);
        dots->sums[i] += row[v] * column;
    }
    move_cursor(at, -LANES, -LANES, dots->columns);
}

/* The rows of the left factor and the columns of the right are contiguous, and `across` leads from
 * one to the next. Starts with their last vectors, which alone may be partial. */
ALWAYS_INLINE void compute_dots(struct tile *tile, const struct product *product, const real *left,
                                const real *right, int rows, int columns) {
    struct tile dots;
    start_tile(&dots, rows, columns, ALL_LANES);
    ptrdiff_t offset = (ptrdiff_t)(vectors_for(product->depth) - 1) * LANES;
    struct cursor at = cursor_at(
        (struct left_factor){left + offset, product->term.left.across},
        (struct right_factor){right + offset, .across = product->term.right.across}, columns);
    add_dot_products(&dots, &at, first_elements(product->depth - offset));
    for (; offset > 0; offset -= LANES)
        add_dot_products(&dots, &at, ALL_LANES);
    start_tile(tile, 1, columns, LOW_BITS(rows));
    tile->reach = rows;
    FOR_EACH_SUM (tile)
        tile->sums[i] = totals(dots.sums + (ptrdiff_t)j * rows, rows);
}

/* A tile on the stack, whose transpose is to go to the `count` columns at `c`. */
struct finished {
    const vector *sums;
    int vectors, columns, count;
    real *c;
    ptrdiff_t step;
    real beta;
};

ALWAYS_INLINE void finish_squares(struct finished tile, bool reads) {
    int edge = tile.columns <= GROUP ? GROUP : tile.columns <= 2 * GROUP ? 2 * GROUP : WIDTH;
    mask lanes = LOW_BITS(tile.columns);
    do {
        vector square[WIDTH], old[WIDTH];
        UNROLLED
        for (ptrdiff_t j = 0; j < edge; j++)
            square[j] = j < tile.columns ? tile.sums[j * tile.vectors] : (vector){0};
        transpose(square, edge, WIDTH);
        if (reads) {
            load_lines(old, tile.c, tile.step, tile.count, lanes, edge, WIDTH);
            UNROLLED
            for (int i = 0; i < WIDTH; i++)
                square[i] += old[i] * tile.beta;
        }
        store_lines(square, opaque(tile.c), tile.step, tile.count, lanes, edge, WIDTH);
        tile.sums++;
        tile.c += WIDTH * tile.step;
    } while (tile.vectors > 1 && (tile.count -= WIDTH) > 0);
}

ALWAYS_INLINE void finish_elements(struct finished tile, bool reads) {
    const real *sums = opaque((const real *)tile.sums);
    _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; i < tile.count; i++, tile.c += tile.step) {
        UNROLLED
        for (ptrdiff_t j = 0; j < tile.columns; j++) {
            real sum = sums[i + j * tile.vectors * LANES];
            tile.c[j] = reads ? sum + tile.beta * tile.c[j] : sum;
        }
    }
}

/* Like finish_tile, for a tile of `rows` that is the transpose of what is at `c`. Columns of one or
 * two elements are quicker to store one by one. */
ALWAYS_INLINE void finish_transposed(const struct tile *tile, const struct output *output, real *c,
                                     int rows) {
    vector sums[MOST_SUMS];
    FOR_EACH_SUM (tile)
        sums[i] = tile->sums[i];
    struct finished finished = {sums, tile->vectors, tile->columns,  rows,
                                c,    output->step,  output->beta.re};
    if (tile->columns > 2)
        output->is_read ? finish_squares(finished, true) : finish_squares(finished, false);
    else
        output->is_read ? finish_elements(finished, true) : finish_elements(finished, false);
}

#endif
