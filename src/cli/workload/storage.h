/* Where each entry of an operand lies in memory. */
#ifndef CLI_WORKLOAD_STORAGE_H
#define CLI_WORKLOAD_STORAGE_H

#include "call/shape.h"

/* A column-major matrix. One in row-major order is kept as its transpose, and so is a vector with
 * gaps: as one row. All zero for an operand that the routine lacks. */
struct storage {
    blasmux_precision precision;
    enum { FULL, BANDED, PACKED } packing;
    int64_t rows, columns, stride;
    int64_t below, above; /* how many diagonals it has on each side of the main one */
    int64_t members;      /* of a batch, one after another; otherwise 1 */
    bool is_triangle, is_transposed, is_reversed;
};

/* As the routine numbers it, from 0. A vector is one column. */
struct entry {
    int64_t row, column, member;
};

struct storage storage_of(const blasmux_call *call, enum operand operand);

/* The least leading dimension. */
int64_t column_length(const struct storage *storage);
/* The elements of one member, padding included. */
int64_t member_length(const struct storage *storage);
/* The entries that all members hold. */
double entry_count(const struct storage *storage);

/* Turns an entry of the operand into one of the stored matrix, and back. */
struct entry flip_entry(const struct storage *storage, struct entry entry);

/* These two take the stored matrix's own columns and entries. */
struct range stored_rows(const struct storage *storage, int64_t column);
int64_t position_of(const struct storage *storage, struct entry stored);

bool holds_entry(const struct storage *storage, struct entry stored);

#endif
