/* The one inner loop: vectors of a left factor times single entries of a right factor. */
#ifndef SMALL_TILE_H
#define SMALL_TILE_H

#include "panel.h"

/* Eight sums keep two multipliers of four cycles busy, and complex elements need two each. */
enum { TILE_COLUMNS = 4, TILE_VECTORS = SMALL_COMPLEX && SMALL_BYTES < 64 ? 1 : 2 };

struct left_factor {
    const real *first;
    ptrdiff_t down, across; /* to the next vector of a column, and to the next column */
};

struct right_factor {
    const real *first;
    ptrdiff_t down, across;
    real sign; /* of the imaginary parts */
};

ALWAYS_INLINE struct left_factor panels_as_left(const vector *panels) {
    return (struct left_factor){(const real *)panels, (ptrdiff_t)LARGEST_SIZE * LANES, LANES};
}

ALWAYS_INLINE struct right_factor as_right(const void *matrix, int64_t stride, bool is_transposed,
                                           bool is_conjugated) {
    return (struct right_factor){matrix, (is_transposed ? stride : 1) * PARTS,
                                 (is_transposed ? 1 : stride) * PARTS, is_conjugated ? -1 : 1};
}

ALWAYS_INLINE struct number entry_of(struct right_factor right, int row, int column) {
    const real *entry = right.first + row * right.down + column * right.across;
    return (struct number){entry[0], SMALL_COMPLEX ? entry[PARTS - 1] * right.sign : 0};
}

struct tile {
    int vectors, columns; /* constants wherever a tile is used */
    mask last;            /* the lanes of the last vector that exist */
    vector sums[TILE_COLUMNS][TILE_VECTORS];
};

ALWAYS_INLINE mask lanes_of(const struct tile *tile, int v) {
    return v == tile->vectors - 1 ? tile->last : ALL_LANES;
}

/* Adds to the sums. The depth is at least 1. */
ALWAYS_INLINE void accumulate(struct tile *tile, struct left_factor left, struct right_factor right,
                              int depth) {
    vector imaginary[TILE_COLUMNS][TILE_VECTORS] = {{{0}}};
    ptrdiff_t p = 0;
    do {
        UNROLLED
        for (int v = 0; v < tile->vectors; v++) {
            vector column = load(left.first + p * left.across + v * left.down, lanes_of(tile, v));
            UNROLLED
            for (int j = 0; j < tile->columns; j++) {
                const real *entry = right.first + p * right.down + j * right.across;
                tile->sums[j][v] += column * entry[0];
                if (SMALL_COMPLEX)
                    imaginary[j][v] += column * entry[1];
            }
        }
    } while (++p < depth);
    UNROLLED
    for (int i = 0; i < SMALL_COMPLEX * tile->columns * tile->vectors; i++) {
        int j = i / tile->vectors, v = i % tile->vectors;
        tile->sums[j][v] += times_i(imaginary[j][v]) * right.sign;
    }
}

#endif
