/* Column-by-column work on the owned elements of a host operand. */
#include "cpu/blocks.h"

#include "cpu/vectors.h"
#include "platform/copy.h"

/* The owned part of one column of a block. */
struct run {
    int64_t length;
    struct strided host;
    int64_t first_row;
};

struct block block_of(const blasmux_call *call, enum operand operand) {
    struct shape shape = shape_of(call, operand);
    return (struct block){
        .precision = stored_precision(&shape, call->precision),
        .operand = operand_of(call, operand),
        .shape = shape,
        .rows = {0, shape.rows},
        .columns = {0, shape.columns},
        .has_real_diagonal =
            has_trait(call, HERMITIAN) && is_triangle(&shape) && shape.access != IN,
    };
}

static struct run run_in(const struct block *block, int64_t column) {
    struct range rows = overlap_of(block->rows, owned_rows(&block->shape, column));
    blasmux_operand start = block->operand;
    if (block->shape.form == VECTOR) {
        start = first_element(start, block->shape.rows);
        start.offset += rows.begin * start.stride;
    } else {
        start = corner_at(start, rows.begin, column);
        start.stride = 1;
    }
    return (struct run){length_of(rows), strided(start, block->precision), rows.begin};
}

static struct strided place_in(struct image image, const struct block *block, const struct run *run,
                               int64_t column) {
    blasmux_operand whole = {image.first, 0, image.stride};
    whole = corner_at(whole, run->first_row - block->rows.begin, column - block->columns.begin);
    return (struct strided){address_of(whole, block->precision), 1};
}

/* `stride` leads from this source to the next. */
static void copy_run(blasmux_precision precision, int64_t length, struct strided from,
                     int64_t stride, struct strided to, bool bypass_cache) {
    size_t size = blasmux_element_size(precision);
    if (bypass_cache && from.step == 1 && to.step == 1)
        copy_past_cache(to.first, from.first, (size_t)length * size,
                        (char *)from.first + (size_t)stride * size);
    else
        vector_copy(precision, length, from, to, false);
}

static void keep_diagonal_real(const struct block *block, int64_t column) {
    if (block->has_real_diagonal && column >= block->rows.begin && column < block->rows.end)
        make_real(block->precision,
                  address_of(corner_at(block->operand, column, column), block->precision));
}

/* The hardware's prefetcher stops at the end of a run, and cannot guess where the next one is. */
static void prefetch_next_run(const struct block *block, const struct run *run, int64_t column) {
    int64_t size = (int64_t)blasmux_element_size(block->precision);
    if (column + 1 < block->columns.end)
        prefetch_start((char *)run->host.first + block->operand.stride * size,
                       (size_t)(run->length * size));
}

void block_pack(const struct block *block, struct image image, bool bypass_cache) {
    for (int64_t column = block->columns.begin; column < block->columns.end; column++) {
        struct run run = run_in(block, column);
        if (run.length == 0)
            continue;
        prefetch_next_run(block, &run, column);
        copy_run(block->precision, run.length, run.host, block->operand.stride,
                 place_in(image, block, &run, column), bypass_cache);
    }
    if (bypass_cache)
        finish_copies_past_cache();
}

void block_merge(const struct block *block, struct image image, blasmux_scalar beta,
                 bool bypass_cache) {
    for (int64_t column = block->columns.begin; column < block->columns.end; column++) {
        struct run run = run_in(block, column);
        if (run.length == 0)
            continue;
        struct strided from = place_in(image, block, &run, column);
        if (is_zero(beta)) {
            copy_run(block->precision, run.length, from, image.stride, run.host, bypass_cache);
        } else {
            prefetch_next_run(block, &run, column);
            vector_accumulate(block->precision, run.length, from.first, beta, run.host.first);
        }
        keep_diagonal_real(block, column);
    }
    if (bypass_cache)
        finish_copies_past_cache();
}
