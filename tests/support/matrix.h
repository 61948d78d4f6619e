/* A matrix whose last element lies right in front of a guard page. */
#ifndef SUPPORT_MATRIX_H
#define SUPPORT_MATRIX_H

#include "support/elements.h"

struct matrix {
    blasmux_precision precision;
    bool is_row_major;
    int rows, columns, stride;
    void *data;
    char *mapping;
    size_t mapped;
};

/* Needs the fields up to `columns`. Memory is only taken when touched, so `padding` may be huge. */
void matrix_map(struct matrix *matrix, int padding);
void matrix_unmap(struct matrix *matrix);
void matrix_make_read_only(const struct matrix *matrix);
void matrix_make_writable(const struct matrix *matrix);

/* The row of a column-major matrix, or the column of a row-major one, may lie in the padding. */
void *matrix_address(const struct matrix *matrix, int row, int column);
double complex matrix_get(const struct matrix *matrix, int row, int column);
void matrix_set(const struct matrix *matrix, int row, int column, double complex value);

/* Steps through every element and the padding near it, starting from a place of {0, -1}. */
struct place {
    int line, within;
    int row, column;
    bool is_padding;
};
bool matrix_next(const struct matrix *matrix, struct place *place);

#endif
