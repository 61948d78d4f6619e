/* Allocates, fills and restores the operands of a case. */
#include "cli/workload/problem.h"

#include "cli/workload/machine.h"
#include "cli/workload/random.h"

#include <math.h>
#include <stdlib.h>

struct filling {
    const struct matrix *matrix;
    blasmux_precision precision;
};

/* Parts are the reals of the array, in order: two to an element if it is complex. */
static inline double plain_part(const struct matrix *matrix, int64_t part) {
    return matrix->is_poisoned
               ? POISON
               : matrix->scale * random_signed(matrix->first_counter + (uint64_t)part);
}

static double heavy_part(const struct matrix *matrix, int64_t part) {
    return 1.5 + random_signed(matrix->first_counter + (uint64_t)part) / 2;
}

static inline void store_part(void *elements, bool is_double, int64_t part, double value) {
    if (is_double)
        ((double *)elements)[part] = value;
    else
        ((float *)elements)[part] = (float)value;
}

static int64_t first_part(const struct matrix *matrix, blasmux_precision precision, int64_t row,
                          int64_t column) {
    return (row + column * matrix->shape.stride) << blasmux_is_complex(precision);
}

static void fill_parts(int64_t begin, int64_t end, void *context) {
    const struct filling *filling = context;
    const struct matrix matrix = *filling->matrix;
    bool is_double = blasmux_is_double(filling->precision);
    for (int64_t part = begin; part < end; part++)
        store_part(matrix.elements, is_double, part, plain_part(&matrix, part));
}

/* Padding and unused triangles get random values too, so that reading them spoils the result. */
static void fill(const struct matrix *matrix, blasmux_precision precision) {
    int64_t parts = first_part(matrix, precision, 0, matrix->shape.columns);
    in_parallel(parts, (double)parts, fill_parts, &(struct filling){matrix, precision});
    for (int64_t i = 0; matrix->has_heavy_diagonal && i < matrix->shape.rows; i++) {
        int64_t part = first_part(matrix, precision, i, i);
        store_part(matrix->elements, blasmux_is_double(precision), part, heavy_part(matrix, part));
    }
}

void problem_prepare(struct problem *problem, const struct workload_case *item) {
    const blasmux_call *call = &item->call;
    problem->item = *item;
    problem->is_spent = false;
    problem->checks_made = 0;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        struct matrix *matrix = &problem->matrices[operand];
        size_t bytes = (size_t)case_operand_bytes(item, operand);
        if (bytes > matrix->room) {
            matrix->elements = reallocate(matrix->elements, bytes);
            matrix->room = bytes;
        }
        matrix->shape = shape_of(call, operand);
        matrix->first_counter = (uint64_t)(operand + 1) << 56;
        matrix->is_poisoned = operand == output_of(call) && !reads_output(call);
        /* A triangle of plain random values would be singular for all practical purposes. */
        matrix->has_heavy_diagonal = operand == OPERAND_A && call->routine == BLASMUX_TRSM;
        matrix->scale = matrix->has_heavy_diagonal ? 1 / sqrt((double)matrix->shape.rows) : 1;
        if (bytes)
            fill(matrix, call->precision);
    }
}

void problem_restore(struct problem *problem) {
    if (problem->is_spent)
        fill(&problem->matrices[output_of(&problem->item.call)], problem->item.call.precision);
    problem->is_spent = false;
}

void problem_free(struct problem *problem) {
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        free(problem->matrices[operand].elements);
    *problem = (struct problem){0};
}

const struct matrix *problem_matrix(const struct problem *problem, enum operand operand) {
    return &problem->matrices[operand == OPERAND_B && problem->item.b_is_a ? OPERAND_A : operand];
}

double complex first_value(const struct problem *problem, enum operand operand, int64_t row,
                           int64_t column) {
    const struct matrix *matrix = problem_matrix(problem, operand);
    blasmux_precision precision = problem->item.call.precision;
    int64_t part = first_part(matrix, precision, row, column);
    double re = matrix->has_heavy_diagonal && row == column ? heavy_part(matrix, part)
                                                            : plain_part(matrix, part);
    double im = blasmux_is_complex(precision) ? plain_part(matrix, part + 1) : 0;
    return blasmux_is_double(precision) ? re + im * I : (float)re + (float)im * I;
}

double complex present_value(const struct problem *problem, enum operand operand, int64_t row,
                             int64_t column) {
    const struct matrix *matrix = problem_matrix(problem, operand);
    int64_t index = row + column * matrix->shape.stride;
    switch (problem->item.call.precision) {
    case BLASMUX_S: return ((const float *)matrix->elements)[index];
    case BLASMUX_D: return ((const double *)matrix->elements)[index];
    case BLASMUX_C: return ((const float complex *)matrix->elements)[index];
    default: return ((const double complex *)matrix->elements)[index];
    }
}
