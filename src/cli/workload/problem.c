/* Allocates, fills and restores the operands of a case. */
#include "cli/workload/problem.h"

#include "cli/workload/machine.h"
#include "cli/workload/random.h"

#include <math.h>
#include <stdlib.h>

struct filling {
    const struct matrix *matrix;
    bool is_double;
};

/* Parts are the reals of the array, in order: two to an element if it is complex. */
static inline double plain_part(const struct matrix *matrix, int64_t part) {
    return matrix->is_poisoned
               ? POISON
               : matrix->scale * random_signed(matrix->first_counter + (uint64_t)part);
}

static double diagonal_part(const struct matrix *matrix, int64_t part) {
    return matrix->diagonal +
           matrix->diagonal_spread * random_signed(matrix->first_counter + (uint64_t)part);
}

static inline void store_part(void *elements, bool is_double, int64_t part, double value) {
    if (is_double)
        ((double *)elements)[part] = value;
    else
        ((float *)elements)[part] = (float)value;
}

static int64_t first_part(const struct storage *storage, struct entry stored) {
    return position_of(storage, stored) << blasmux_is_complex(storage->precision);
}

static void fill_parts(int64_t begin, int64_t end, void *context) {
    const struct filling filling = *(const struct filling *)context;
    const struct matrix array = *filling.matrix;
    for (int64_t part = begin; part < end; part++)
        store_part(array.elements, filling.is_double, part, plain_part(&array, part));
}

/* Padding and unused triangles get random values too, so that reading them spoils the result. */
static void fill(const struct problem *problem, enum operand operand) {
    const struct matrix *matrix = &problem->matrices[operand];
    const struct storage *storage = &problem->storages[operand];
    bool is_double = blasmux_is_double(storage->precision);
    int64_t parts = (int64_t)(matrix->bytes / (is_double ? sizeof(double) : sizeof(float)));
    in_parallel(parts, (double)parts, fill_parts, &(struct filling){matrix, is_double});
    for (int64_t i = 0; matrix->diagonal != 0 && i < storage->columns; i++) {
        int64_t part = first_part(storage, (struct entry){i, i, 0});
        store_part(matrix->elements, is_double, part, diagonal_part(matrix, part));
    }
}

/* A triangle of plain random values would be singular for all practical purposes, rotmg needs
 * positive weights, and the first of rotm's parameters says that the others are a full matrix. */
static void choose_values(const blasmux_call *call, enum operand operand, struct matrix *matrix) {
    struct shape shape = shape_of(call, operand);
    bool is_divisor = operand == OPERAND_A && is_solve(call);
    bool is_heavy = is_divisor || (operand <= OPERAND_B && call->routine == BLASMUX_ROTMG);
    bool has_flag = operand == OPERAND_A && call->routine == BLASMUX_ROTM;
    matrix->first_counter = (uint64_t)(operand + 1) << 56;
    matrix->is_poisoned = !is_read(call, &shape);
    matrix->scale = is_divisor ? 1 / sqrt((double)storage_of(call, operand).rows) : 1;
    matrix->diagonal = is_heavy ? 1.5 : -(double)has_flag;
    matrix->diagonal_spread = is_heavy ? 0.5 : 0;
}

void problem_prepare(struct problem *problem, const struct workload_case *item) {
    problem->item = *item;
    problem->is_spent = false;
    problem->checks_made = 0;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        struct matrix *matrix = &problem->matrices[operand];
        problem->storages[operand] = storage_of(&item->call, operand);
        matrix->bytes = (size_t)case_operand_bytes(item, operand);
        if (matrix->bytes > matrix->room) {
            matrix->elements = reallocate(matrix->elements, matrix->bytes);
            matrix->room = matrix->bytes;
        }
        choose_values(&item->call, operand, matrix);
        if (matrix->bytes)
            fill(problem, operand);
    }
}

void problem_restore(struct problem *problem) {
    for (enum operand operand = 0; problem->is_spent && operand < OPERAND_COUNT; operand++)
        if (problem->matrices[operand].bytes && is_written(&problem->item.call, operand))
            fill(problem, operand);
    problem->is_spent = false;
}

void problem_free(struct problem *problem) {
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        free(problem->matrices[operand].elements);
    *problem = (struct problem){0};
}

const struct matrix *problem_matrix(const struct problem *problem, enum operand operand) {
    return &problem->matrices[owner_of(&problem->item, operand)];
}

double complex first_value(const struct problem *problem, enum operand operand,
                           struct entry stored) {
    const struct matrix *matrix = problem_matrix(problem, operand);
    const struct storage *storage = &problem->storages[operand];
    int64_t part = first_part(storage, stored);
    double re = matrix->diagonal != 0 && stored.row == stored.column ? diagonal_part(matrix, part)
                                                                     : plain_part(matrix, part);
    double im = blasmux_is_complex(storage->precision) ? plain_part(matrix, part + 1) : 0;
    return blasmux_is_double(storage->precision) ? re + im * I : (float)re + (float)im * I;
}

double complex present_value(const struct problem *problem, enum operand operand,
                             struct entry stored) {
    const struct storage *storage = &problem->storages[operand];
    blasmux_operand element = {problem_matrix(problem, operand)->elements,
                               position_of(storage, stored), 0};
    blasmux_scalar value = load_scalar(storage->precision, address_of(element, storage->precision));
    return value.re + value.im * I;
}
