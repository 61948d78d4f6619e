/* The shape of an operand in memory, and which of its elements a routine may touch. */
#ifndef CALL_SHAPE_H
#define CALL_SHAPE_H

#include "call/call.h"

enum form {
    CONTIGUOUS, /* `rows` elements in a row, with no stride */
    VECTOR,     /* `rows` elements, an increment apart */
    GENERAL,
    UPPER,
    LOWER,
    BAND
};

struct shape {
    enum access access;
    enum element element;
    enum form form;
    int64_t rows, columns;    /* as stored */
    bool has_unit_diagonal;   /* UPPER, LOWER: the diagonal is not stored */
    int64_t above, band_rows; /* BAND: diagonals above the main one; rows of the full matrix */
};

/* From `begin` up to, but not including, `end`. */
struct range {
    int64_t begin, end;
};

struct shape shape_of(const blasmux_call *call, enum operand operand);

static inline int64_t length_of(struct range range) {
    return MAX(range.end - range.begin, 0);
}

static inline struct range overlap_of(struct range first, struct range second) {
    return (struct range){MAX(first.begin, second.begin), MIN(first.end, second.end)};
}

static inline bool is_triangle(const struct shape *shape) {
    return shape->form == UPPER || shape->form == LOWER;
}

/* The rows that hold data in a stored column. */
static inline struct range owned_rows(const struct shape *shape, int64_t column) {
    switch (shape->form) {
    case UPPER: return (struct range){0, column + 1 - shape->has_unit_diagonal};
    case LOWER: return (struct range){column + shape->has_unit_diagonal, shape->rows};
    case BAND:
        return overlap_of(
            (struct range){0, shape->rows},
            (struct range){shape->above - column, shape->above - column + shape->band_rows});
    default: return (struct range){0, shape->rows};
    }
}

static inline bool is_read(const blasmux_call *call, const struct shape *shape) {
    return shape->access == IN || shape->access == INOUT ||
           (shape->access == SCALED && !is_zero(call->beta));
}

/* Such a routine may read what it has just written, which neither a copy nor a device imitates. */
static inline bool has_zero_increment(const blasmux_call *call) {
    return (call->x.stride == 0 && shape_of(call, OPERAND_X).form == VECTOR) ||
           (call->y.stride == 0 && shape_of(call, OPERAND_Y).form == VECTOR);
}

static inline double element_count(const struct shape *shape) {
    return (double)shape->rows * (double)shape->columns / (is_triangle(shape) ? 2 : 1);
}

/* A precision whose elements have the size of this operand's. */
static inline blasmux_precision stored_precision(const struct shape *shape,
                                                 blasmux_precision precision) {
    if (shape->element == OF_PRECISION)
        return precision;
    return shape->element == OF_REAL ? real_precision(precision) : BLASMUX_D;
}

/* ---- The words of the routine table ---------------------------------------------------------- */

ALWAYS_INLINE int64_t pick(char transpose, int64_t plain, int64_t transposed) {
    return is_transposed(transpose) ? transposed : plain;
}

ALWAYS_INLINE struct shape scalars(int64_t count) {
    return (struct shape){.form = CONTIGUOUS, .rows = count, .columns = 1};
}

ALWAYS_INLINE struct shape packed(int64_t order) {
    return scalars(order >= 1LL << 32 ? INT64_MAX : (int64_t)((__int128)order * (order + 1) / 2));
}

ALWAYS_INLINE struct shape vector(int64_t length) {
    return (struct shape){.form = VECTOR, .rows = length, .columns = 1};
}

/* A matrix that is rows x columns once `transpose` has been applied. */
ALWAYS_INLINE struct shape matrix(char transpose, int64_t rows, int64_t columns) {
    return (struct shape){.form = GENERAL,
                          .rows = pick(transpose, rows, columns),
                          .columns = pick(transpose, columns, rows)};
}

ALWAYS_INLINE struct shape triangle(char uplo, int64_t order, char diag) {
    return (struct shape){.form = uplo == 'U' ? UPPER : LOWER,
                          .rows = order,
                          .columns = order,
                          .has_unit_diagonal = diag == 'U'};
}

ALWAYS_INLINE struct shape band(int64_t rows, int64_t columns, int64_t below, int64_t above) {
    return (struct shape){.form = BAND,
                          .rows = (int64_t)MIN((__int128)below + above + 1, INT64_MAX),
                          .columns = columns,
                          .above = above,
                          .band_rows = rows};
}

ALWAYS_INLINE struct shape triangle_band(char uplo, int64_t order, int64_t diagonals) {
    return uplo == 'U' ? band(order, order, 0, diagonals) : band(order, order, diagonals, 0);
}

ALWAYS_INLINE struct shape used_as(struct shape shape, enum access access, enum element element) {
    shape.access = access;
    shape.element = element;
    return shape;
}

#endif
