/* Checks a level-3 result against the definition of its routine, without any BLAS. */
#include "cli/workload/problem.h"

#include "cli/workload/machine.h"
#include "cli/workload/random.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>

/* In machine epsilons of the sum of the terms' magnitudes. On signed random data OpenBLAS and
 * cuBLAS stay under 3; arithmetic of a lower precision, or one lost term, goes far beyond it. */
#define TOLERANCE 16
#define NANOSECONDS_PER_TERM 20.0
/* Long sums get fewer samples. */
#define TERMS_PER_CHECK 1e6
enum { FEWEST_SAMPLES = 32, MOST_SAMPLES = 256, NO_FAULT = -1 };

typedef long double complex wide;

struct factor {
    enum operand operand;
    char transpose;
    bool is_result; /* what the call left there, not what it was given */
};

struct sum {
    wide value;
    long double magnitude;
};

struct check {
    const struct problem *problem;
    _Atomic int64_t fault; /* the index of a bad element of the output */
};

static long double magnitude_of(wide value) {
    return fabsl(creall(value)) + fabsl(cimagl(value));
}

static wide scalar_of(const blasmux_call *call, blasmux_scalar scalar) {
    double complex value = scalar.re + scalar.im * I;
    return blasmux_is_double(call->precision) ? value : (float complex)value;
}

/* An element of the whole matrix that one stored triangle of A stands for. */
static double complex structured_value(const struct problem *problem, int64_t i, int64_t j) {
    const blasmux_call *call = &problem->item.call;
    bool is_stored = is_in_triangle(call, i, j);
    if (call->diag && (!is_stored || (i == j && call->diag == 'U')))
        return i == j;
    double complex value = first_value(problem, OPERAND_A, is_stored ? i : j, is_stored ? j : i);
    if (call->routine != BLASMUX_HEMM)
        return value;
    if (i == j)
        return creal(value);
    return is_stored ? value : conj(value);
}

static double complex factor_value(const struct problem *problem, struct factor factor, int64_t row,
                                   int64_t column) {
    int64_t i = factor.transpose == 'N' ? row : column, j = factor.transpose == 'N' ? column : row;
    double complex value;
    if (factor.is_result)
        value = present_value(problem, factor.operand, i, j);
    else if (factor.operand == OPERAND_A && problem->item.call.side)
        value = structured_value(problem, i, j);
    else
        value = first_value(problem, factor.operand, i, j);
    return factor.transpose == 'C' ? conj(value) : value;
}

static void add_product(struct sum *sum, const struct problem *problem, wide weight,
                        struct factor left, struct factor right, int64_t row, int64_t column) {
    struct sum product = {0};
    for (int64_t i = 0, depth = depth_of(&problem->item.call); i < depth; i++) {
        wide x = factor_value(problem, left, row, i), y = factor_value(problem, right, i, column);
        product.value += x * y;
        product.magnitude += magnitude_of(x) * magnitude_of(y);
    }
    sum->value += weight * product.value;
    sum->magnitude += magnitude_of(weight) * product.magnitude;
}

/* For trsm, the product of the triangle and the computed solution. */
static struct sum products_at(const struct problem *problem, int64_t row, int64_t column) {
    const blasmux_call *call = &problem->item.call;
    bool is_solve = call->routine == BLASMUX_TRSM, is_hermitian = routine_of(call)->is_hermitian;
    wide alpha = is_solve ? 1 : scalar_of(call, call->alpha);
    struct factor a = {OPERAND_A, (char)(call->transa ? call->transa : 'N'), false};
    struct factor b = {OPERAND_B, (char)(call->transb ? call->transb : 'N'), is_solve};
    struct sum sum = {0};
    if (call->side == 'R') {
        add_product(&sum, problem, alpha, b, a, row, column);
    } else if (call->side || call->transb) {
        add_product(&sum, problem, alpha, a, b, row, column);
    } else {
        b.operand = routine_of(call)->has_b ? OPERAND_B : OPERAND_A;
        if (call->transa == 'N')
            b.transpose = is_hermitian ? 'C' : 'T';
        add_product(&sum, problem, alpha, a, b, row, column);
        if (b.operand == OPERAND_B) {
            a.operand = OPERAND_B;
            b.operand = OPERAND_A;
            add_product(&sum, problem, is_hermitian ? conjl(alpha) : alpha, a, b, row, column);
        }
    }
    return sum;
}

/* The error as a multiple of what is allowed. For trsm it is the backward error. */
static double excess_at(const struct problem *problem, int64_t row, int64_t column) {
    const blasmux_call *call = &problem->item.call;
    wide first = first_value(problem, output_of(call), row, column);
    wide actual = present_value(problem, output_of(call), row, column);
    if (writes_triangle(call) && routine_of(call)->is_hermitian && row == column)
        first = creall(first);
    struct sum sum = products_at(problem, row, column);
    wide old_share = scalar_of(call, call->beta) * first;
    sum.value += old_share;
    sum.magnitude += magnitude_of(old_share);
    if (call->routine == BLASMUX_TRSM)
        actual = scalar_of(call, call->alpha) * first;
    /* Where terms do not cancel, as on syrk's diagonal, error grows with the root of their count.
     */
    sum.magnitude += sqrt((double)depth_of(call)) / 8 * magnitude_of(sum.value);
    bool is_double = blasmux_is_double(call->precision);
    long double allowed = TOLERANCE * (is_double ? DBL_EPSILON : FLT_EPSILON) * sum.magnitude +
                          (is_double ? DBL_MIN : FLT_MIN);
    return (double)(magnitude_of(actual - sum.value) / allowed);
}

static bool is_owned(const blasmux_call *call, struct shape shape, int64_t row, int64_t column) {
    return row < shape.rows && (!writes_triangle(call) || is_in_triangle(call, row, column));
}

static bool is_right_at(const struct problem *problem, struct shape shape, int64_t row,
                        int64_t column) {
    enum operand output = output_of(&problem->item.call);
    if (is_owned(&problem->item.call, shape, row, column))
        return excess_at(problem, row, column) <= 1;
    return present_value(problem, output, row, column) == first_value(problem, output, row, column);
}

/* Half of the samples lie anywhere, and the others where tiling tends to go wrong. */
static void check_samples(int64_t begin, int64_t end, void *context) {
    struct check *check = context;
    const struct problem *problem = check->problem;
    struct shape shape = problem_matrix(problem, output_of(&problem->item.call))->shape;
    for (int64_t sample = begin; sample < end; sample++) {
        uint64_t counter = 2 * (problem->checks_made * MOST_SAMPLES + (uint64_t)sample);
        int64_t row = random_below(&counter, shape.rows);
        int64_t column = random_below(&counter, shape.columns);
        switch (sample % 8) {
        case 0: row = shape.rows - 1; break;
        case 1: column = shape.columns - 1; break;
        case 2: row = column % shape.rows; break;
        case 3: row = shape.rows % shape.stride; break; /* the padding, or else the first row */
        default: break;
        }
        bool has_mirror = writes_triangle(&problem->item.call) && row < shape.rows;
        int64_t mirror_row = column, mirror_column = row;
        if (!is_right_at(problem, shape, row, column))
            check->fault = row + column * shape.stride;
        else if (has_mirror && !is_right_at(problem, shape, mirror_row, mirror_column))
            check->fault = mirror_row + mirror_column * shape.stride;
    }
}

/* Counts without branching, so that the compiler can use vectors. */
static bool has_poison(const void *parts, bool is_double, int64_t count) {
    int found = 0;
    if (is_double)
        for (int64_t i = 0; i < count; i++)
            found |= !(fabsf((float)((const double *)parts)[i]) < (float)POISON / 2);
    else
        for (int64_t i = 0; i < count; i++)
            found |= !(fabsf(((const float *)parts)[i]) < (float)POISON / 2);
    return found;
}

static void scan_columns(int64_t begin, int64_t end, void *context) {
    struct check *check = context;
    const blasmux_call *call = &check->problem->item.call;
    const struct matrix *matrix = problem_matrix(check->problem, output_of(call));
    bool is_double = blasmux_is_double(call->precision);
    int64_t parts = 1 + blasmux_is_complex(call->precision);
    size_t size = blasmux_element_size(call->precision);
    for (int64_t column = begin; column < end; column++) {
        int64_t top = writes_triangle(call) && call->uplo == 'L' ? column : 0;
        int64_t bottom =
            writes_triangle(call) && call->uplo == 'U' ? column + 1 : matrix->shape.rows;
        int64_t index = top + column * matrix->shape.stride;
        const char *elements = matrix->elements;
        if (!has_poison(elements + index * size, is_double, (bottom - top) * parts))
            continue;
        while (!has_poison(elements + index * size, is_double, parts))
            index++;
        check->fault = index;
        return;
    }
}

static bool describe(const struct check *check, struct shape shape, bool is_poison, char *error) {
    int64_t row = check->fault % shape.stride, column = check->fault / shape.stride;
    char cause[BLASMUX_TEXT_SIZE] = "was left unwritten, or is not finite";
    if (!is_owned(&check->problem->item.call, shape, row, column))
        refuse(cause, "is not the routine's, yet was changed");
    else if (!is_poison)
        refuse(cause, "is off by %.3g times the tolerance", excess_at(check->problem, row, column));
    return refuse(error, "entry (%" PRId64 ", %" PRId64 ") %s", row + 1, column + 1, cause);
}

bool problem_verify(struct problem *problem, char error[BLASMUX_TEXT_SIZE]) {
    const blasmux_call *call = &problem->item.call;
    struct shape shape = problem_matrix(problem, output_of(call))->shape;
    struct check check = {problem, NO_FAULT};
    double entries = (double)shape.rows * (double)shape.columns, depth = (double)depth_of(call);
    in_parallel(shape.columns, entries, scan_columns, &check);
    if (check.fault != NO_FAULT)
        return describe(&check, shape, true, error);
    double samples =
        fmax(FEWEST_SAMPLES, fmin(MOST_SAMPLES, fmin(entries, TERMS_PER_CHECK / depth)));
    in_parallel((int64_t)samples, samples * depth * NANOSECONDS_PER_TERM, check_samples, &check);
    problem->checks_made++;
    return check.fault == NO_FAULT || describe(&check, shape, false, error);
}
