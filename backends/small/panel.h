/* A panel is one vector's worth of rows of a matrix: an array with a vector for each column. */
#ifndef SMALL_PANEL_H
#define SMALL_PANEL_H

#include "lanes.h"

/* Which entries of a matrix exist. */
enum region { WHOLE, UPPER, LOWER };

/* The lanes of a region in a vector whose element `diagonal` is on the diagonal. That may lie
 * outside the vector. */
ALWAYS_INLINE mask lanes_in(enum region region, ptrdiff_t diagonal) {
    return region == UPPER   ? first_elements(diagonal + 1)
           : region == LOWER ? ~first_elements(diagonal)
                             : ALL_LANES;
}

/* Transposes the first `edge` elements of as many vectors, and zeroes the rest. It is a power of
 * two. */
ALWAYS_INLINE void transpose(vector *square, int edge) {
    vector zipped[WIDTH];
    UNROLLED
    for (int span = 1; span < edge; span *= 2) {
        UNROLLED
        for (int i = 0; i < edge; i++)
            zipped[i] = zip(square[i / 2], square[i / 2 + edge / 2], i % 2);
        UNROLLED
        for (int i = 0; i < edge; i++)
            square[i] = zipped[i];
    }
    /* The rows of the result now follow one another without gaps. */
    if (edge == WIDTH)
        return;
    integers is_kept = lane_numbers() < (lane_integer)edge * PARTS;
    UNROLLED
    for (int i = 0; i < edge; i++)
        square[i] = shuffle(zipped[i * edge / WIDTH], (vector){0},
                            (is_kept & (lane_numbers() + (lane_integer)i * edge % WIDTH * PARTS)) |
                                (~is_kept & LANES));
}

/* Up to WIDTH stored columns, which are to be the rows of a panel. */
struct lines {
    real *first;
    ptrdiff_t step; /* in lanes, as are all steps */
    int count, length;
    enum region region;
    int diagonal; /* the last row of an upper region in the first line, or the first of a lower */
};

ALWAYS_INLINE void gather_square(vector *panel, const struct lines *lines, ptrdiff_t start,
                                 int edge) {
    vector square[WIDTH];
    mask present = first_elements(lines->length - start);
    const real *line = lines->first + start * PARTS;
    UNROLLED
    for (int i = 0; i < edge; i++, line += lines->step)
        square[i] = i < lines->count
                        ? load(line, present & lanes_in(lines->region, lines->diagonal - start + i))
                        : (vector){0};
    transpose(square, edge);
    UNROLLED
    for (int i = 0; i < edge; i++)
        panel[start + i] = square[i];
}

ALWAYS_INLINE void scatter_square(const vector *panel, const struct lines *lines, ptrdiff_t start,
                                  int edge) {
    vector square[WIDTH];
    UNROLLED
    for (int i = 0; i < edge; i++)
        square[i] = panel[start + i];
    transpose(square, edge);
    mask present = first_elements(lines->length - start);
    real *line = lines->first + start * PARTS;
    UNROLLED
    for (int i = 0; i < edge; i++, line += lines->step)
        if (i < lines->count)
            store(line, present, square[i]);
}

enum { TINY_EDGE = WIDTH > 4 ? 4 : 2, HALF_EDGE = WIDTH / 2 };

ALWAYS_INLINE bool fits_square(const struct lines *lines, int edge) {
    return edge < WIDTH && lines->count <= edge && lines->length <= edge;
}

/* Fills the panel to the end of a square, with zeros for whatever does not exist. */
ALWAYS_INLINE void gather_lines(vector *panel, const struct lines *lines) {
    if (fits_square(lines, TINY_EDGE))
        gather_square(panel, lines, 0, TINY_EDGE);
    else if ((int)HALF_EDGE > TINY_EDGE && fits_square(lines, HALF_EDGE))
        gather_square(panel, lines, 0, HALF_EDGE);
    else
        for (int start = 0; start < lines->length; start += WIDTH)
            gather_square(panel, lines, start, WIDTH);
}

/* For whole lines, whose fields travel in registers. */
static NEVER_INLINE void gather(vector *panel, real *first, ptrdiff_t step, int count, int length) {
    gather_lines(panel, &(struct lines){first, step, count, length, .region = WHOLE});
}

/* The reverse. */
ALWAYS_INLINE void scatter_lines(const vector *panel, const struct lines *lines) {
    if (fits_square(lines, TINY_EDGE))
        scatter_square(panel, lines, 0, TINY_EDGE);
    else if ((int)HALF_EDGE > TINY_EDGE && fits_square(lines, HALF_EDGE))
        scatter_square(panel, lines, 0, HALF_EDGE);
    else
        for (int start = 0; start < lines->length; start += WIDTH)
            scatter_square(panel, lines, start, WIDTH);
}

static NEVER_INLINE void scatter(const vector *panel, real *first, ptrdiff_t step, int count,
                                 int length) {
    scatter_lines(panel, &(struct lines){first, step, count, length, .region = WHOLE});
}

ALWAYS_INLINE void conjugate_panel(vector *panel, int length) {
    for (int j = 0; j < length; j++)
        panel[j] = conjugated(panel[j], -1);
}

ALWAYS_INLINE int at_most(int value, int limit) {
    return value < limit ? value : limit;
}

/* The columns of a matrix from `start` on, of which it has `count` in all. */
ALWAYS_INLINE struct lines lines_of(const void *matrix, int64_t stride, int start, int count,
                                    int length) {
    return (struct lines){(real *)matrix + start * stride * PARTS, stride * PARTS,
                          at_most(count - start, WIDTH), length, .region = WHOLE};
}

/* A square of at most WIDTH on the diagonal of a symmetric or Hermitian matrix. */
ALWAYS_INLINE void gather_diagonal(vector *panel, struct lines mirror, bool is_hermitian,
                                   enum region region) {
    mirror.region = region;
    mirror.diagonal = region == UPPER ? -1 : 1;
    gather_lines(panel, &mirror);
    mask present = first_elements(mirror.count);
    for (ptrdiff_t j = 0; j < mirror.count; j++) {
        mask stored = present & lanes_in(region, j);
        if (SMALL_COMPLEX && is_hermitian) {
            stored &= REAL_LANES | ~lanes_in(region == UPPER ? LOWER : UPPER, j);
            panel[j] = conjugated(panel[j], -1);
        }
        panel[j] += load(mirror.first + j * mirror.step, stored);
    }
}

/* The rows from `start` on of a symmetric or Hermitian A. On one side of the diagonal they are
 * stored as they are, and on the other as columns. */
static NEVER_INLINE void gather_symmetric(vector *panel, const blasmux_small_call *call, int order,
                                          int start, bool is_hermitian) {
    struct lines lines = lines_of(call->a, call->lda, start, order, order);
    bool is_upper = call->uplo == 'U';
    int end = start + lines.count;
    struct lines square = {lines.first + (ptrdiff_t)start * PARTS, lines.step, lines.count,
                           lines.count, .region = WHOLE};
    if (is_upper)
        gather_diagonal(panel + start, square, is_hermitian, UPPER);
    else
        gather_diagonal(panel + start, square, is_hermitian, LOWER);
    if (lines.count == order)
        return;

    ptrdiff_t first = is_upper ? 0 : end;
    int length = is_upper ? start : order - end;
    if (length > 0)
        gather(panel + first, lines.first + first * PARTS, lines.step, lines.count, length);
    if (SMALL_COMPLEX && is_hermitian)
        conjugate_panel(panel + first, length);
    const real *rows = (const real *)call->a + (ptrdiff_t)start * PARTS;
    mask present = first_elements(lines.count);
    for (ptrdiff_t j = is_upper ? end : 0; j < (is_upper ? order : start); j++)
        panel[j] = load(rows + j * lines.step, present);
}

#endif
