/* A tile is a block of the output in registers. Here is the inner loop that fills one, and its
 * ways to and from memory. */
#ifndef SMALL_TILE_H
#define SMALL_TILE_H

#include "access.h"
#include "number.h"

enum {
    /* Eight sums keep two multipliers of four cycles busy. Sixteen need fewer loads, which only
     * real gemm has to save to keep up with OpenBLAS. */
    MOST_SUMS = SMALL_BYTES == 64 && !SMALL_COMPLEX ? 16 : 8,
    TILE_COLUMNS = SMALL_BYTES > 16 ? 8 : 4,
    TILE_VECTORS = SMALL_BYTES > 16 ? 4 : 2
};

/* Distances are in lanes. */
struct left_factor {
    const real *first;
    ptrdiff_t across;
};

struct right_factor {
    const real *first;
    ptrdiff_t down, across;
    bool is_conjugated;
};

ALWAYS_INLINE struct right_factor as_right(const void *matrix, int64_t stride, bool is_transposed,
                                           bool is_conjugated) {
    return (struct right_factor){matrix, (is_transposed ? stride : 1) * PARTS,
                                 (is_transposed ? 1 : stride) * PARTS,
                                 SMALL_COMPLEX && is_conjugated};
}

struct tile {
    int vectors, columns, reach; /* constants wherever a tile is used */
    mask last;            /* the lanes of the last vector that exist, all within `reach` elements */
    const mask *triangle; /* if only some of those are wanted, which ones in each column */
    vector sums[MOST_SUMS]; /* column by column */
};

/* The body sees column j, its vector v, and their place i among the sums. */
#define FOR_EACH_SUM(tile)                                                                         \
    UNROLLED                                                                                       \
    for (int i = 0, j = 0, v = 0; i < (tile)->columns * (tile)->vectors;                           \
         i++, j = i / (tile)->vectors, v = i % (tile)->vectors, (void)j, (void)v)

ALWAYS_INLINE void start_tile(struct tile *tile, int vectors, int columns, mask last) {
    tile->vectors = vectors;
    tile->columns = columns;
    tile->reach = WIDTH;
    tile->last = last;
    tile->triangle = NULL;
    FOR_EACH_SUM (tile)
        tile->sums[i] = (vector){0};
}

ALWAYS_INLINE mask lanes_of(const struct tile *tile, int v) {
    return v == tile->vectors - 1 ? tile->last : ALL_LANES;
}

ALWAYS_INLINE mask wanted_lanes(const struct tile *tile, int j, int v, bool is_triangle) {
    return is_triangle ? tile->last & tile->triangle[j] : lanes_of(tile, v);
}

/* Where the inner loop stands in its factors. */
struct cursor {
    struct left_factor left;
    struct right_factor right;
    const real *fifth; /* column of the right factor, so that few registers reach all eight */
};

ALWAYS_INLINE struct cursor cursor_at(struct left_factor left, struct right_factor right,
                                      int columns) {
    return (struct cursor){left, right, columns > 4 ? right.first + 4 * right.across : NULL};
}

ALWAYS_INLINE const real *column_at(const struct cursor *at, int j) {
    return (j < 4 ? at->right.first : at->fifth) + j % 4 * at->right.across;
}

ALWAYS_INLINE void move_cursor(struct cursor *at, ptrdiff_t left, ptrdiff_t right, int columns) {
    at->left.first = opaque(at->left.first + left);
    at->right.first = opaque(at->right.first + right);
    if (columns > 4)
        at->fifth = opaque(at->fifth + right);
}

/* Adds a column of the left factor times a row of the right. Products with imaginary parts go to
 * `turned`, which may be `sums`. */
ALWAYS_INLINE void add_outer_product(const struct tile *tile, vector *sums, vector *turned,
                                     struct cursor *at) {
    vector column[TILE_VECTORS];
    FOR_EACH_SUM (tile) {
        if (j == 0)
            column[v] =
                held(load(at->left.first + (ptrdiff_t)v * LANES, lanes_of(tile, v), tile->reach));
        struct number entry = number_at(column_at(at, j));
        sums[i] += column[v] * entry.re;
        if (SMALL_COMPLEX)
            turned[i] += rotated(column[v], quarter_turn(at->right.is_conjugated)) * entry.im;
    }
    move_cursor(at, at->left.across, at->right.down, tile->columns);
}

ALWAYS_INLINE void add_tile(struct tile *tile, const struct tile *other) {
    FOR_EACH_SUM (tile)
        tile->sums[i] += other->sums[i];
}

/* Adds left times right. The depth is at least 1. Each addition waits for the one before, so a tile
 * of few sums has a second set: for the imaginary parts, or for every other term of a long sum. */
ALWAYS_INLINE void accumulate(struct tile *tile, struct left_factor left, struct right_factor right,
                              int depth) {
    enum { FEW = 4, LONG = 12 }; /* half the sums that hide the wait, and enough to repay the set */
    bool is_split = tile->vectors * tile->columns <= FEW;
    struct tile second;
    start_tile(&second, tile->vectors, tile->columns, 0);
    struct cursor at = cursor_at(left, right, tile->columns);
    if (is_split && !SMALL_COMPLEX && SMALL_BYTES > 16 && UNLIKELY(depth >= LONG)) {
        do {
            add_outer_product(tile, tile->sums, NULL, &at);
            add_outer_product(tile, second.sums, NULL, &at);
        } while ((depth -= 2) > 2);
        add_tile(tile, &second);
    }
    do
        add_outer_product(tile, tile->sums, is_split ? second.sums : tile->sums, &at);
    while (--depth != 0);
    if (is_split && SMALL_COMPLEX)
        add_tile(tile, &second);
}

/* Multiplies the sums, or their conjugates. */
ALWAYS_INLINE void scale_tile(struct tile *tile, struct number factor, bool conjugates) {
    signs flip = conjugation(conjugates);
    vector real_factor = negated(factor.re - (vector){0}, flip);
    if (is_real(factor))
        FOR_EACH_SUM (tile)
            tile->sums[i] *= real_factor;
    else
        FOR_EACH_SUM (tile)
            tile->sums[i] = times(negated(tile->sums[i], flip), factor, quarter_turn(false));
}

ALWAYS_INLINE void add_old(struct tile *tile, const real *c, ptrdiff_t step, struct number beta,
                           bool is_real_beta, bool is_triangle) {
    FOR_EACH_SUM (tile) {
        c = j > 0 && v == 0 ? opaque(c + step) : c;
        vector old =
            load(c + (ptrdiff_t)v * LANES, wanted_lanes(tile, j, v, is_triangle), tile->reach);
        tile->sums[i] = is_real_beta ? tile->sums[i] + old * beta.re
                                     : plus_product(tile->sums[i], old, beta, quarter_turn(false));
    }
}

ALWAYS_INLINE void load_tile(struct tile *tile, const real *from, ptrdiff_t step) {
    FOR_EACH_SUM (tile) {
        from = j > 0 && v == 0 ? opaque(from + step) : from;
        tile->sums[i] = load(from + (ptrdiff_t)v * LANES, lanes_of(tile, v), tile->reach);
    }
}

ALWAYS_INLINE void store_tile(const struct tile *tile, real *to, ptrdiff_t step, bool is_triangle) {
    FOR_EACH_SUM (tile) {
        to = j > 0 && v == 0 ? opaque(to + step) : to;
        store(to + (ptrdiff_t)v * LANES, wanted_lanes(tile, j, v, is_triangle), tile->sums[i],
              tile->reach);
    }
}

struct output {
    real *first;
    ptrdiff_t step;
    struct number beta;
    bool is_read; /* unless beta is 0 */
};

ALWAYS_INLINE struct output output_of(const blasmux_small_call *call) {
    return (struct output){call->c, call->ldc * PARTS, number_of(call->beta), !is_zero(call->beta)};
}

/* Stores the sums plus beta times what is at `c`. All of that is loaded first, since a load waits
 * for any masked store whose whole vector would overlap it. */
ALWAYS_INLINE void finish_tile(struct tile *tile, const struct output *output, real *c,
                               bool is_triangle) {
    if (output->is_read && is_real(output->beta))
        add_old(tile, c, output->step, output->beta, true, is_triangle);
    else if (output->is_read)
        add_old(tile, c, output->step, output->beta, false, is_triangle);
    store_tile(tile, opaque(c), output->step, is_triangle);
}

#endif
