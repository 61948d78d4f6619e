/* Where each entry of an operand lies in memory. */
#include "cli/workload/storage.h"

#include <math.h>
#include <stdlib.h>

static struct storage transposed(struct storage storage) {
    struct storage other = storage;
    other.rows = storage.columns;
    other.columns = storage.rows;
    other.below = storage.above;
    other.above = storage.below;
    other.is_transposed = true;
    return other;
}

struct storage storage_of(const blasmux_call *call, enum operand operand) {
    struct shape shape = shape_of(call, operand);
    if (shape.access == UNUSED)
        return (struct storage){0};
    struct storage storage = {stored_precision(&shape, call->precision),
                              FULL,
                              shape.rows,
                              shape.columns,
                              operand_of(call, operand).stride,
                              .members = is_batch(call) ? call->batch.count : 1};
    bool is_matrix = level_of(call) > 1 && shape.form != VECTOR;
    if (shape.form == BAND) {
        storage.packing = BANDED;
        storage.rows = shape.band_rows;
    } else if (shape.form == CONTIGUOUS && is_matrix) {
        storage.packing = PACKED;
        storage.rows = storage.columns = call->n;
    }
    storage.is_triangle = is_matrix && shape.form != GENERAL && call->uplo;
    storage.below = storage.is_triangle && call->uplo == 'U' ? 0 : storage.rows - 1;
    storage.above = storage.is_triangle && call->uplo == 'L' ? 0 : storage.columns - 1;
    if (shape.form == BAND) {
        storage.above = shape.above;
        storage.below = shape.rows - 1 - shape.above;
    }
    if (is_matrix)
        return call->layout == 'R' ? transposed(storage) : storage;
    bool has_gaps = shape.form == VECTOR && storage.stride != 1;
    storage.is_reversed = storage.stride < 0;
    storage.stride = has_gaps ? llabs(storage.stride) : storage.rows;
    return has_gaps ? transposed(storage) : storage;
}

int64_t column_length(const struct storage *storage) {
    return storage->packing == BANDED ? storage->below + storage->above + 1 : storage->rows;
}

int64_t member_length(const struct storage *storage) {
    return storage->packing == PACKED ? packed(storage->rows).rows
                                      : storage->stride * storage->columns;
}

/* Those of the diagonals on one side, which start along an edge of `length` and cross `width`. */
static double side_count(int64_t diagonals, int64_t length, int64_t width) {
    double count = (double)MIN(diagonals, length - 1);
    double whole = fmin(count, (double)MAX(length - width, 0)), cut = count - whole;
    return whole * (double)width + cut * ((double)length - whole) - cut * (cut + 1) / 2;
}

double entry_count(const struct storage *storage) {
    return (double)storage->members * ((double)MIN(storage->rows, storage->columns) +
                                       side_count(storage->below, storage->rows, storage->columns) +
                                       side_count(storage->above, storage->columns, storage->rows));
}

struct entry flip_entry(const struct storage *storage, struct entry entry) {
    return storage->is_transposed ? (struct entry){entry.column, entry.row, entry.member} : entry;
}

struct range stored_rows(const struct storage *storage, int64_t column) {
    return overlap_of((struct range){0, storage->rows},
                      (struct range){column - storage->above, column + storage->below + 1});
}

int64_t position_of(const struct storage *storage, struct entry stored) {
    int64_t row = stored.row;
    int64_t column = storage->is_reversed ? storage->columns - 1 - stored.column : stored.column;
    if (storage->packing == PACKED)
        return row + column * (storage->below ? 2 * storage->rows - column - 1 : column + 1) / 2;
    if (storage->packing == BANDED)
        row += storage->above - column;
    return row + (column + stored.member * storage->columns) * storage->stride;
}

bool holds_entry(const struct storage *storage, struct entry stored) {
    struct range rows = stored_rows(storage, stored.column);
    return stored.row >= rows.begin && stored.row < rows.end;
}
