/* Scales a matrix column by column, leaving its padding and its other triangle alone. */
#include "cpu/scale.h"

static struct strided run_from(blasmux_precision precision, struct strided matrix, int64_t row,
                               int64_t column) {
    blasmux_operand whole = {matrix.first, 0, matrix.step};
    return (struct strided){address_of(corner_at(whole, row, column), precision), 1};
}

void rectangle_scale(blasmux_precision precision, int64_t rows, int64_t columns,
                     blasmux_scalar factor, struct strided matrix) {
    if (rows == matrix.step)
        vector_scale(precision, rows * columns, factor, run_from(precision, matrix, 0, 0));
    else
        for (int64_t column = 0; column < columns; column++)
            vector_scale(precision, rows, factor, run_from(precision, matrix, 0, column));
}

void triangle_scale(blasmux_precision precision, int64_t order, enum form form, bool is_hermitian,
                    blasmux_scalar factor, struct strided matrix) {
    const struct shape shape = {.form = form, .rows = order};
    for (int64_t column = 0; column < order; column++) {
        struct range rows = owned_rows(&shape, column);
        vector_scale(precision, length_of(rows), factor,
                     run_from(precision, matrix, rows.begin, column));
        if (is_hermitian)
            make_real(precision, run_from(precision, matrix, column, column).first);
    }
}
