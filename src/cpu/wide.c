/* Halves a call until the CPU library can take its parts. A stride stops mattering once its operand
 * is down to one column or one element. */
#include "cpu/wide.h"

#include "call/check.h"
#include "call/split.h"
#include "cpu/blocks.h"
#include "cpu/cpu.h"
#include "cpu/matrix_copy.h"
#include "report/message.h"

#include <limits.h>
#include <stdlib.h>

/* Returns the first operand that is too large, or OPERAND_COUNT. */
static enum operand too_large(const blasmux_call *call, int64_t largest) {
    for (enum operand index = 0; index < OPERAND_RESULT; index++) {
        struct shape shape = shape_of(call, index);
        if (shape.form == CONTIGUOUS)
            continue;
        /* Libraries multiply a vector's length by its increment in their own integers. */
        int64_t step = MAX(llabs(operand_of(call, index).stride), 1);
        if (shape.form == VECTOR ? shape.rows > largest / step : MAX(step, shape.columns) > largest)
            return index;
    }
    return OPERAND_COUNT;
}

/* The part of a vector of `length` elements that holds `range`. */
static void narrow_vector(blasmux_operand *vector, int64_t length, struct range range) {
    vector->offset +=
        vector->stride < 0 ? (range.end - length) * vector->stride : range.begin * vector->stride;
}

static void combine_results(const blasmux_call *call, const blasmux_scalar halves[2],
                            int64_t middle) {
    struct shape shape = shape_of(call, OPERAND_RESULT);
    if (shape.access == UNUSED)
        return;
    if (shape.element == OF_INDEX) {
        int64_t indices[2];
        double sizes[2];
        for (int half = 0; half < 2; half++) {
            memcpy(&indices[half], &halves[half], sizeof *indices);
            indices[half] += half * middle;
            blasmux_operand at = call->x;
            at.offset += (indices[half] - 1) * at.stride;
            blasmux_scalar value = load_scalar(call->precision, address_of(at, call->precision));
            sizes[half] = fabs(value.re) + fabs(value.im);
        }
        *(int64_t *)call->result.base = indices[sizes[1] > sizes[0]];
        return;
    }
    blasmux_precision precision = stored_precision(&shape, call->precision);
    blasmux_scalar sum = load_scalar(precision, &halves[0]),
                   other = load_scalar(precision, &halves[1]);
    /* hypot would let an infinity hide a NaN. */
    bool is_norm = call->routine == BLASMUX_NRM2 && !isunordered(sum.re, other.re);
    sum.re = is_norm ? hypot(sum.re, other.re) : sum.re + other.re;
    sum.im += other.im;
    store_scalar(precision, call->result.base, sum);
}

static void halve_level_1(const blasmux_call *call, int64_t largest) {
    const struct range halves[] = {{0, call->n / 2}, {call->n / 2, call->n}};
    blasmux_scalar results[2] = {{0}};
    for (int half = 0; half < 2; half++) {
        blasmux_call part = *call;
        part.n = length_of(halves[half]);
        narrow_vector(&part.x, call->n, halves[half]);
        narrow_vector(&part.y, call->n, halves[half]);
        part.result.base = &results[half];
        cpu_run_within(&part, largest);
    }
    combine_results(call, results, halves[1].begin);
}

/* gemv and ger, cut between the rows or the columns of A. */
static void halve_level_2(const blasmux_call *call, enum operand culprit, int64_t largest) {
    bool is_gemv = call->routine == BLASMUX_GEMV;
    enum operand along_rows = is_gemv && call->transa == 'N' ? OPERAND_Y : OPERAND_X;
    bool cuts_rows = culprit == OPERAND_A ? call->n == 1 : culprit == along_rows;
    enum operand vector = cuts_rows ? along_rows : OPERAND_X + OPERAND_Y - along_rows;
    int64_t length = cuts_rows ? call->m : call->n;
    const struct range halves[] = {{0, length / 2}, {length / 2, length}};
    for (int half = 0; half < 2; half++) {
        blasmux_call part = *call;
        int64_t row = cuts_rows ? halves[half].begin : 0;
        *(cuts_rows ? &part.m : &part.n) = length_of(halves[half]);
        part.a = corner_at(part.a, row, halves[half].begin - row);
        narrow_vector(operand_in(&part, vector), length, halves[half]);
        if (half == 1 && vector == OPERAND_X)
            part.beta = ONE;
        cpu_run_within(&part, largest);
    }
}

/* The other routines of level 2 are not cut, but get a dense copy of a widely spaced operand. */
static blasmux_status run_on_dense_copy(blasmux_call call, enum operand culprit, int64_t largest) {
    const struct block block = block_of(&call, culprit);
    const char *name = TRAITS[call.routine].operand_names[culprit];
    if (MAX(block.shape.rows, block.shape.columns) > largest)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: on the CPU, the sizes of %s must be below 2^31",
                    name_of(&call), name);
    struct image image = {calloc((size_t)(block.shape.rows * block.shape.columns),
                                 blasmux_element_size(call.precision)),
                          block.shape.rows};
    if (!image.first)
        return fail(BLASMUX_NO_MEMORY, "%s: no memory for a copy of %s", name_of(&call), name);
    if (is_read(&call, &block.shape))
        block_pack(&block, image, false);
    *operand_in(&call, culprit) =
        (blasmux_operand){image.first, 0, block.shape.form == VECTOR ? 1 : image.stride};
    blasmux_status status = cpu_run_within(&call, largest);
    if (status == BLASMUX_OK && block.shape.access != IN)
        block_merge(&block, image, ZERO, false);
    free(image.first);
    return status;
}

static void visit_part(const blasmux_call *call, void *largest) {
    cpu_run_within(call, *(const int64_t *)largest);
}

/* The axis along which an operand's columns, or else its rows, are counted. */
static enum axis axis_of(const blasmux_call *call, enum operand operand) {
    bool by_columns = shape_of(call, operand).columns > 1;
    if (!TRAITS[call->routine].has_k)
        return operand == OPERAND_A ? triangle_axis(call) : by_columns ? COLUMNS : ROWS;
    enum axis rows = TRAITS[call->routine].has_m ? ROWS : COLUMNS;
    if (operand == OPERAND_C)
        return by_columns ? COLUMNS : rows;
    if (operand == OPERAND_A || has_trait(call, RANK_UPDATE))
        return by_columns != is_transposed(call->transa) ? DEPTH : rows;
    return by_columns != is_transposed(call->transb) ? COLUMNS : DEPTH;
}

blasmux_status cpu_run_within(const blasmux_call *whole, int64_t largest) {
    blasmux_call call = *whole;
    shorten_unused_strides(&call);
    if (call.routine == BLASMUX_IMATCOPY)
        return copy_matrix_in_place(&call);
    bool loops_in_core = level_of(&call) == 1 && has_trait(&call, IN_CORE);
    enum operand culprit = loops_in_core ? OPERAND_COUNT : too_large(&call, largest);
    if (culprit == OPERAND_COUNT) {
        cpu_run(&call);
    } else if (is_batch(&call)) {
        for (int64_t i = 0; i < whole->batch.count; i++) {
            call = part_of_batch(*whole, i, 1);
            cpu_run_within(&call, largest);
        }
    } else if (level_of(&call) == 3) {
        split_in_two(&call, axis_of(&call, culprit), visit_part, &largest);
    } else if (level_of(&call) == 1) {
        halve_level_1(&call, largest);
    } else if (call.routine == BLASMUX_OMATCOPY) {
        copy_matrix(&call);
    } else if (shape_of(&call, OPERAND_A).form == GENERAL) {
        halve_level_2(&call, culprit, largest);
    } else {
        return run_on_dense_copy(call, culprit, largest);
    }
    return BLASMUX_OK;
}

bool cpu_takes_whole(const blasmux_call *call) {
    blasmux_call copy = *call;
    shorten_unused_strides(&copy);
    return too_large(&copy, INT_MAX) == OPERAND_COUNT;
}

blasmux_status cpu_run_wide(const blasmux_call *call) {
    if (!fits_32_bits(call) || is_batch(call) || call->routine == BLASMUX_IMATCOPY)
        return cpu_run_within(call, INT_MAX);
    cpu_run(call);
    return BLASMUX_OK;
}
