/* Matrices between guard pages. */
#include "support/matrix.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Padding further than this from an element is left untouched. */
enum { WATCHED_PADDING = 64 };

static int line_count(const struct matrix *matrix) {
    return matrix->is_row_major ? matrix->rows : matrix->columns;
}

static int line_length(const struct matrix *matrix) {
    return matrix->is_row_major ? matrix->columns : matrix->rows;
}

static void protect(const struct matrix *matrix, int access) {
    size_t page = getpagesize();
    if (matrix->mapping == MAP_FAILED ||
        mprotect(matrix->mapping + page, matrix->mapped - 2 * page, access) != 0) {
        perror("cannot map a matrix");
        abort();
    }
}

void matrix_map(struct matrix *matrix, int padding) {
    size_t page = getpagesize(), lines = line_count(matrix), length = line_length(matrix);
    matrix->stride = (length ? (int)length : 1) + padding;
    size_t elements = lines && length ? (lines - 1) * matrix->stride + length : 0;
    size_t bytes = elements * blasmux_element_size(matrix->precision);
    matrix->mapped = (bytes + page - 1) / page * page + 2 * page;
    matrix->mapping =
        mmap(NULL, matrix->mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    matrix_make_writable(matrix);
    if ((size_t)padding > page)
        madvise(matrix->mapping, matrix->mapped, MADV_NOHUGEPAGE);
    matrix->data = matrix->mapping + matrix->mapped - page - bytes;
}

void matrix_unmap(struct matrix *matrix) {
    if (matrix->mapping)
        munmap(matrix->mapping, matrix->mapped);
    matrix->data = matrix->mapping = NULL;
}

void matrix_make_read_only(const struct matrix *matrix) {
    protect(matrix, PROT_READ);
}

void matrix_make_writable(const struct matrix *matrix) {
    protect(matrix, PROT_READ | PROT_WRITE);
}

void *matrix_address(const struct matrix *matrix, int row, int column) {
    size_t index = matrix->is_row_major ? (size_t)row * matrix->stride + column
                                        : (size_t)column * matrix->stride + row;
    return (char *)matrix->data + index * blasmux_element_size(matrix->precision);
}

double complex matrix_get(const struct matrix *matrix, int row, int column) {
    return element_get(matrix->precision, matrix_address(matrix, row, column), 0);
}

void matrix_set(const struct matrix *matrix, int row, int column, double complex value) {
    element_set(matrix->precision, matrix_address(matrix, row, column), 0, value);
}

bool matrix_next(const struct matrix *matrix, struct place *place) {
    int lines = line_count(matrix), length = line_length(matrix);
    int padding = place->line < lines - 1 ? matrix->stride - length : 0;
    if (++place->within >= length + (padding < WATCHED_PADDING ? padding : WATCHED_PADDING)) {
        place->within = 0;
        place->line++;
    }
    place->row = matrix->is_row_major ? place->line : place->within;
    place->column = matrix->is_row_major ? place->within : place->line;
    place->is_padding = place->within >= length;
    return place->line < lines && length > 0;
}
