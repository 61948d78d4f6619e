/* A panel is one vector's worth of rows of a matrix, on the stack. Its columns are `pitch` vectors
 * apart, so that several panels can be interleaved. Lines are up to WIDTH columns of an operand,
 * `step` lanes apart, which are the rows of a panel. */
#ifndef SMALL_PANEL_H
#define SMALL_PANEL_H

#include "access.h"
#include "transpose.h"

/* Two interleaved panels hold a band of rows of an operand that cannot be used where it is. */
enum { BAND_PITCH = 2, BAND_ROWS = BAND_PITCH * WIDTH, PANEL_DEPTH = 64 };

struct move {
    vector *panel;
    ptrdiff_t pitch;
    real *first;
    ptrdiff_t step;
    int count, length; /* of the lines */
};

/* `most` vectors, of which those from `count` on are zero. */
ALWAYS_INLINE void load_lines(vector *square, const real *line, ptrdiff_t step, int count,
                              mask lanes, int reach, int most) {
    UNROLLED
    for (int i = 0; i < most; i++) {
        square[i] = (vector){0};
        if (i == 0 || LIKELY(i < count)) {
            square[i] = load(line, lanes, reach);
            line = opaque(line + step);
        }
    }
}

ALWAYS_INLINE void store_lines(const vector *square, real *line, ptrdiff_t step, int count,
                               mask lanes, int reach, int most) {
    UNROLLED
    for (int i = 0; i < most; i++) {
        if (i == 0 || LIKELY(i < count)) {
            store(line, lanes, square[i], reach);
            line = opaque(line + step);
        }
    }
}

ALWAYS_INLINE void store_panel(vector *panel, ptrdiff_t pitch, const vector *square, int count) {
    UNROLLED
    for (int i = 0; i < count; i++, panel = (vector *)opaque((real *)(panel + pitch)))
        *panel = square[i];
}

ALWAYS_INLINE void gather_square(const struct move *move, int most_lines, int most_length) {
    vector square[WIDTH];
    load_lines(square, move->first, move->step, move->count,
               first_elements(at_most(move->length, WIDTH)), most_length, most_lines);
    transpose(square, most_lines, most_length);
    store_panel(move->panel, move->pitch, square, most_length);
}

ALWAYS_INLINE void scatter_square(const struct move *move, int most_lines, int most_length) {
    vector square[WIDTH];
    load_lines(square, (real *)move->panel, move->pitch * LANES, most_length, ALL_LANES, WIDTH,
               most_length);
    transpose(square, most_length, most_lines);
    store_lines(square, move->first, move->step, move->count,
                first_elements(at_most(move->length, WIDTH)), most_length, most_lines);
}

ALWAYS_INLINE bool advance(struct move *move) {
    move->panel += WIDTH * move->pitch;
    move->first += LANES;
    move->length -= WIDTH;
    return move->length > 0;
}

ALWAYS_INLINE void move_lines(struct move move, bool gathers, int most_lines) {
    do
        if (gathers)
            WITH_EDGE(move.length, gather_square, &move, most_lines);
        else
            WITH_EDGE(move.length, scatter_square, &move, most_lines);
    while (advance(&move));
}

ALWAYS_INLINE void move_panels(struct move move, bool gathers) {
    do {
        WITH_EDGE(move.count, move_lines, move, gathers);
        move.panel++;
        move.first += WIDTH * move.step;
    } while ((move.count -= WIDTH) > 0);
}

/* Fills as many interleaved panels as the lines need. Other lanes become zero, and so may the
 * columns up to the next multiple of WIDTH. */
static NEVER_INLINE void gather(vector *panels, ptrdiff_t pitch, const real *first, ptrdiff_t step,
                                int count, int length) {
    move_panels((struct move){panels, pitch, (real *)first, step, count, length}, true);
}

/* The reverse. */
static NEVER_INLINE void scatter(vector *panels, ptrdiff_t pitch, real *first, ptrdiff_t step,
                                 int count, int length) {
    move_panels((struct move){panels, pitch, first, step, count, length}, false);
}

#endif
