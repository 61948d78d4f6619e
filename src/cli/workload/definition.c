/* What each routine must compute, worked out in long double and without any BLAS. */
#include "cli/workload/definition.h"

#include <float.h>
#include <math.h>

/* In machine epsilons of the sum of the terms' magnitudes. On signed random data OpenBLAS and
 * cuBLAS stay under 3; arithmetic of a lower precision, or one lost term, goes far beyond it. */
#define TOLERANCE 16

typedef long double complex wide;

struct factor {
    enum operand operand;
    char transpose; /* 0 stands for 'N' */
    bool is_result; /* what the call left there, not what it was given */
};

struct sum {
    wide value;
    long double magnitude;
};

static long double magnitude_of(wide value) {
    return fabsl(creall(value)) + fabsl(cimagl(value));
}

static void add_term(struct sum *sum, wide left, wide right) {
    sum->value += left * right;
    sum->magnitude += magnitude_of(left) * magnitude_of(right);
}

static wide scalar_of(const blasmux_call *call, blasmux_scalar scalar) {
    double complex value = scalar.re + scalar.im * I;
    return blasmux_is_double(call->precision) ? value : (float complex)value;
}

/* An entry of the whole matrix that the stored part of an operand stands for. */
static double complex given(const struct problem *problem, enum operand operand,
                            struct entry entry) {
    const blasmux_call *call = &problem->item.call;
    const struct storage *storage = &problem->storages[operand];
    struct entry stored = flip_entry(storage, entry);
    bool is_hermitian = has_trait(call, HERMITIAN);
    if (storage->is_triangle && entry.row == entry.column && (call->diag == 'U' || is_hermitian))
        return is_hermitian ? creal(first_value(problem, operand, stored)) : 1;
    if (holds_entry(storage, stored))
        return first_value(problem, operand, stored);
    struct entry mirror = {stored.column, stored.row, stored.member};
    if (!storage->is_triangle || call->diag || !holds_entry(storage, mirror))
        return 0;
    double complex value = first_value(problem, operand, mirror);
    return is_hermitian ? conj(value) : value;
}

static double complex left_in(const struct problem *problem, enum operand operand,
                              struct entry entry) {
    return present_value(problem, operand, flip_entry(&problem->storages[operand], entry));
}

static double complex given_element(const struct problem *problem, enum operand vector, int64_t i) {
    return given(problem, vector, (struct entry){.row = i});
}

static double complex left_element(const struct problem *problem, enum operand vector, int64_t i) {
    return left_in(problem, vector, (struct entry){.row = i});
}

static double complex factor_value(const struct problem *problem, struct factor factor,
                                   struct entry entry) {
    if (is_transposed(factor.transpose))
        entry = (struct entry){entry.column, entry.row, entry.member};
    double complex value = (factor.is_result ? left_in : given)(problem, factor.operand, entry);
    return factor.transpose == 'C' ? conj(value) : value;
}

/* The inner indices at which a row of the first factor is not zero for sure. */
static struct range inner_range(const struct problem *problem, int64_t row) {
    const blasmux_call *call = &problem->item.call;
    if (level_of(call) == 3)
        return (struct range){0, depth_of(call)};
    if (level_of(call) == 1)
        return (struct range){0, has_operand(call, OPERAND_RESULT) ? MAX(call->n, 1) : 1};
    if (is_outer_product(call) || has_trait(call, MATRIX_COPY))
        return (struct range){0, 1};
    const struct storage *a = &problem->storages[OPERAND_A];
    int64_t width = MAX(a->below, a->above);
    return overlap_of((struct range){0, shape_of(call, OPERAND_X).rows},
                      (struct range){row - width, row + width + 1});
}

int64_t term_count(const struct problem *problem) {
    return length_of(inner_range(problem, 0));
}

static void add_product(struct sum *sum, const struct problem *problem, wide weight,
                        struct factor left, struct factor right, struct entry at) {
    struct sum product = {0};
    struct range inner = inner_range(problem, at.row);
    for (int64_t i = inner.begin; i < inner.end; i++)
        add_term(&product, factor_value(problem, left, (struct entry){at.row, i, at.member}),
                 factor_value(problem, right, (struct entry){i, at.column, at.member}));
    sum->value += weight * product.value;
    sum->magnitude += magnitude_of(weight) * product.magnitude;
}

/* One operand times the transpose of another or of itself, and perhaps the same the other way. */
static void add_update(struct sum *sum, const struct problem *problem, struct entry at) {
    const blasmux_call *call = &problem->item.call;
    bool is_conjugated = has_trait(call, HERMITIAN) || call->routine == BLASMUX_GERC;
    enum operand first = level_of(call) == 3 ? OPERAND_A : OPERAND_X;
    enum operand second = has_operand(call, first + 1) ? first + 1 : first;
    char left = call->transa, right = is_conjugated ? 'C' : 'T';
    if (is_transposed(left))
        right = 'N';
    wide alpha = scalar_of(call, call->alpha);
    add_product(sum, problem, alpha, (struct factor){first, left, false},
                (struct factor){second, right, false}, at);
    if (call->uplo && second != first)
        add_product(sum, problem, is_conjugated ? conjl(alpha) : alpha,
                    (struct factor){second, left, false}, (struct factor){first, right, false}, at);
}

/* For a solve, the product of the triangle and the computed solution. */
static struct sum matrix_result(const struct problem *problem, enum operand output,
                                struct entry at) {
    const blasmux_call *call = &problem->item.call;
    wide alpha = is_solve(call) ? 1 : scalar_of(call, call->alpha);
    struct factor a = {OPERAND_A, call->transa, false};
    struct factor b = {level_of(call) == 3 ? OPERAND_B : OPERAND_X, call->transb, is_solve(call)};
    struct sum sum = {0};
    if (has_trait(call, MATRIX_COPY))
        add_term(&sum, alpha, factor_value(problem, a, at));
    else if (has_trait(call, RANK_UPDATE) || is_outer_product(call))
        add_update(&sum, problem, at);
    else if (call->side == 'R')
        add_product(&sum, problem, alpha, b, a, at);
    else
        add_product(&sum, problem, alpha, a, b, at);
    add_term(&sum, is_outer_product(call) ? 1 : scalar_of(call, call->beta),
             given(problem, output, at));
    return sum;
}

/* Each element of the output is a weighted sum of those of x and y. */
static struct sum vector_result(const struct problem *problem, enum operand output, int64_t i) {
    const blasmux_call *call = &problem->item.call;
    wide of_x = scalar_of(call, call->alpha), of_y = scalar_of(call, call->beta);
    bool is_y = output == OPERAND_Y;
    if (call->routine == BLASMUX_AXPY) {
        of_y = 1;
    } else if (call->routine == BLASMUX_SWAP) {
        of_x = is_y;
        of_y = !is_y;
    } else if (call->routine == BLASMUX_ROTM) {
        of_x = given_element(problem, OPERAND_A, 1 + is_y);
        of_y = given_element(problem, OPERAND_A, 3 + is_y);
    } else if (call->routine == BLASMUX_ROT && is_y) {
        of_x = -of_y;
        of_y = scalar_of(call, call->alpha);
    }
    struct sum sum = {0};
    add_term(&sum, of_x, given_element(problem, OPERAND_X, i));
    if (has_operand(call, OPERAND_Y))
        add_term(&sum, of_y, given_element(problem, OPERAND_Y, i));
    return sum;
}

/* For iamax, the largest magnitude. */
static struct sum function_result(const struct problem *problem) {
    const blasmux_call *call = &problem->item.call;
    struct sum sum = {0};
    for (int64_t i = 0, count = term_count(problem); i < count; i++) {
        wide x = given_element(problem, OPERAND_X, i);
        if (call->routine == BLASMUX_IAMAX)
            sum.value = sum.magnitude = fmaxl(sum.magnitude, magnitude_of(x));
        else if (call->routine == BLASMUX_NRM2)
            add_term(&sum, conjl(x), x);
        else if (problem->storages[OPERAND_Y].members)
            add_term(&sum, call->routine == BLASMUX_DOTC ? conjl(x) : x,
                     given_element(problem, OPERAND_Y, i));
        else
            add_term(&sum, magnitude_of(x), 1);
    }
    if (call->routine == BLASMUX_SDSDOT)
        add_term(&sum, scalar_of(call, call->alpha), 1);
    if (call->routine == BLASMUX_NRM2)
        sum.value = sum.magnitude = sqrtl(creall(sum.value));
    return sum;
}

static double excess_of(blasmux_precision precision, wide actual, struct sum sum) {
    bool is_double = blasmux_is_double(precision);
    long double allowed = TOLERANCE * (is_double ? DBL_EPSILON : FLT_EPSILON) * sum.magnitude +
                          (is_double ? DBL_MIN : FLT_MIN);
    return (double)(magnitude_of(actual - sum.value) / allowed);
}

static double pair_excess(const struct problem *problem, wide actual, const wide left[2],
                          const wide right[2]) {
    struct sum sum = {0};
    add_term(&sum, left[0], right[0]);
    add_term(&sum, left[1], right[1]);
    return excess_of(problem->item.call.precision, actual, sum);
}

/* The rotation takes the pair to (r, 0), and keeps its length. */
static double rotg_excess(const struct problem *problem) {
    const wide pair[] = {given_element(problem, OPERAND_A, 0),
                         given_element(problem, OPERAND_B, 0)};
    wide c = left_element(problem, OPERAND_C, 0), s = left_element(problem, OPERAND_X, 0);
    return pair_excess(problem, left_element(problem, OPERAND_A, 0), (wide[]){c, s}, pair) +
           pair_excess(problem, 0, (wide[]){-conjl(s), c}, pair) +
           pair_excess(problem, 1, (wide[]){c, s}, (wide[]){c, conjl(s)});
}

/* The same in a weighted length. The flag says which entries of the matrix go without saying. */
static double rotmg_excess(const struct problem *problem) {
    const blasmux_call *call = &problem->item.call;
    const wide pair[] = {given_element(problem, OPERAND_X, 0), scalar_of(call, call->alpha)};
    const wide weights[] = {given_element(problem, OPERAND_A, 0),
                            given_element(problem, OPERAND_B, 0)};
    double flag = creal(left_element(problem, OPERAND_C, 0));
    wide rows[2][2];
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            bool is_implied = flag == -2 || flag == (i == j ? 0 : 1);
            wide implied = i == j ? 1 : flag == 1 ? j - i : 0;
            rows[i][j] = is_implied ? implied : left_element(problem, OPERAND_C, 1 + i + 2 * j);
        }
    }
    wide x = left_element(problem, OPERAND_X, 0);
    return pair_excess(problem, x, rows[0], pair) + pair_excess(problem, 0, rows[1], pair) +
           pair_excess(problem, left_element(problem, OPERAND_A, 0) * x * x, weights,
                       (wide[]){pair[0] * pair[0], pair[1] * pair[1]});
}

static double index_excess(const struct problem *problem) {
    const blasmux_call *call = &problem->item.call;
    int64_t index = *(const int64_t *)problem_matrix(problem, OPERAND_RESULT)->elements;
    if (index < 1 || index > call->n)
        return INFINITY;
    /* Only the rounding of one addition can make another element look the largest. */
    return TOLERANCE / 2.0 *
           excess_of(call->precision, magnitude_of(given_element(problem, OPERAND_X, index - 1)),
                     function_result(problem));
}

/* Such a call does not even clear the imaginary parts on a Hermitian diagonal. */
static bool changes_nothing(const blasmux_call *call) {
    return level_of(call) > 1 && is_zero(call->alpha) &&
           (is_outer_product(call) || is_one(call->beta));
}

double excess_at(const struct problem *problem, enum operand output, struct entry entry) {
    const blasmux_call *call = &problem->item.call;
    switch (call->routine) {
    case BLASMUX_ROTG: return rotg_excess(problem);
    case BLASMUX_ROTMG: return rotmg_excess(problem);
    case BLASMUX_IAMAX: return index_excess(problem);
    default: break;
    }
    struct entry stored = flip_entry(&problem->storages[output], entry);
    if (changes_nothing(call) &&
        present_value(problem, output, stored) == first_value(problem, output, stored))
        return 0;
    struct sum sum = output == OPERAND_RESULT ? function_result(problem)
                     : level_of(call) == 1    ? vector_result(problem, output, entry.row)
                                              : matrix_result(problem, output, entry);
    wide actual = is_solve(call) ? scalar_of(call, call->alpha) * given(problem, output, entry)
                                 : left_in(problem, output, entry);
    /* Where terms do not cancel, as on syrk's diagonal, error grows with the root of their count.
     */
    sum.magnitude += sqrt((double)term_count(problem)) / 8 * magnitude_of(sum.value);
    return excess_of(problem->storages[output].precision, actual, sum);
}
