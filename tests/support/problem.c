/* Draws level-3 problems and lays out their operands. */
#include "support/problem.h"

#include "support/random.h"

#include <math.h>
#include <string.h>

/* Finite, since adding to a NaN would leave no trace. */
static const double SENTINEL = -1234.5;

static double complex draw_element(uint64_t *state) {
    double re = random_real(state);
    return complex_of(re, random_real(state));
}

static double complex draw_scalar(uint64_t *state, const char *kinds) {
    char kind = random_letter(state, kinds);
    return kind == '?' ? 2 * draw_element(state) : kind - '0';
}

static const char *valid_transposes(blasmux_routine routine, blasmux_precision precision) {
    if (routine == BLASMUX_HERK || routine == BLASMUX_HER2K)
        return "NC";
    bool is_symmetric = routine == BLASMUX_SYRK || routine == BLASMUX_SYR2K;
    return is_symmetric && blasmux_is_complex(precision) ? "NT" : "NNTC";
}

struct problem problem_draw(uint64_t seed, blasmux_routine routine, blasmux_precision precision,
                            int m, int n, int k) {
    struct problem problem = {
        .call = {.routine = routine, .precision = precision, .m = m, .n = n, .k = k}, .seed = seed};
    struct blas_call *call = &problem.call;
    uint64_t state = ~seed;
    call->interface = random_between(&state, 0, INTERFACE_COUNT - 1);
    call->side = random_letter(&state, "LR");
    call->uplo = random_letter(&state, "UL");
    call->transa = random_letter(&state, valid_transposes(routine, precision));
    call->transb = random_letter(&state, "NNTC");
    call->diag = random_letter(&state, "NU");
    call->alpha = draw_scalar(&state, "1??");
    call->beta = draw_scalar(&state, "01??");
    for (int i = 0; i < 3; i++)
        problem.padding[i] = random_between(&state, 0, 2) ? random_between(&state, 1, 9) : 0;
    problem.shares_a_b = random_between(&state, 0, 3) == 0;
    return problem;
}

struct problem problem_draw_any(uint64_t seed, int largest) {
    uint64_t state = seed;
    blasmux_routine routine = random_between(&state, FIRST_LEVEL_3, LAST_LEVEL_3);
    blasmux_precision precision = random_between(
        &state, routine_exists(routine, BLASMUX_S) ? BLASMUX_S : BLASMUX_C, BLASMUX_Z);
    int m = random_between(&state, 1, largest), n = random_between(&state, 1, largest);
    return problem_draw(seed, routine, precision, m, n, random_between(&state, 1, largest));
}

/* The scalar as the routine will see it. */
static double complex rounded(const struct blas_call *call, double complex value, bool is_real) {
    double complex stored;
    element_set(call->precision, &stored, 0, is_real ? creal(value) : value);
    return element_get(call->precision, &stored, 0);
}

/* The shape of the array whose transpose, if any, is rows by columns. */
static struct matrix shaped(const struct blas_call *call, char transpose, int rows, int columns) {
    return (struct matrix){.precision = call->precision,
                           .is_row_major = call->interface == CBLAS_ROWS,
                           .rows = transpose == 'N' ? rows : columns,
                           .columns = transpose == 'N' ? columns : rows};
}

/* Leaves the inner size in k and the output's rows in m, whatever the routine. */
static void choose_shapes(struct problem *problem) {
    struct blas_call *call = &problem->call;
    if (has_side(call)) {
        call->k = call->side == 'L' ? call->m : call->n;
        problem->a = shaped(call, 'N', call->k, call->k);
        problem->b = shaped(call, 'N', call->m, call->n);
    } else {
        bool is_product = call->routine == BLASMUX_GEMM || call->routine == BLASMUX_GEMMTR;
        call->m = call->routine == BLASMUX_GEMM ? call->m : call->n;
        problem->a = shaped(call, call->transa, call->m, call->k);
        problem->b = is_product ? shaped(call, call->transb, call->k, call->n) : problem->a;
    }
    problem->before = problem->output = shaped(call, 'N', call->m, call->n);
    problem->shares_a_b =
        call->routine == BLASMUX_SYRK || call->routine == BLASMUX_HERK ||
        (problem->shares_a_b && !has_side(call) && problem->a.rows == problem->b.rows &&
         problem->a.columns == problem->b.columns);
}

static double complex triangle_element(const struct blas_call *call, const struct place *place,
                                       double complex value) {
    bool is_diagonal = place->row == place->column;
    if (!is_in_triangle(call->uplo, place->row, place->column) ||
        (is_diagonal && works_in_place(call) && call->diag == 'U'))
        return complex_of(NAN, NAN);
    if (is_diagonal && call->routine == BLASMUX_HEMM)
        return complex_of(creal(value), NAN);
    /* The solution of a random triangle grows exponentially, unless the diagonal outweighs it. */
    if (call->routine == BLASMUX_TRSM)
        return is_diagonal ? value + copysign(1, creal(value)) : value / sqrt(call->k);
    return value;
}

static void create_input(const struct blas_call *call, struct matrix *input, int padding,
                         bool is_triangle, uint64_t *state) {
    matrix_map(input, padding);
    for (struct place place = {.within = -1}; matrix_next(input, &place);) {
        double complex value = draw_element(state);
        if (place.is_padding || call->alpha == 0)
            value = complex_of(NAN, NAN);
        else if (is_triangle)
            value = triangle_element(call, &place, value);
        matrix_set(input, place.row, place.column, value);
    }
    matrix_make_read_only(input);
}

static void create_output(struct problem *problem, int padding, uint64_t *state) {
    const struct blas_call *call = &problem->call;
    bool is_read = (works_in_place(call) ? call->alpha : call->beta) != 0;
    matrix_map(&problem->before, padding);
    matrix_map(&problem->output, padding);
    for (struct place place = {.within = -1}; matrix_next(&problem->before, &place);) {
        double complex value = is_read ? draw_element(state) : complex_of(NAN, NAN);
        if (!owns_output(call, &place))
            value = complex_of(SENTINEL, SENTINEL);
        else if (has_hermitian_output(call) && place.row == place.column)
            value = complex_of(creal(value), NAN);
        matrix_set(&problem->before, place.row, place.column, value);
    }
    problem_reset(problem);
}

void problem_create(struct problem *problem) {
    struct blas_call *call = &problem->call;
    uint64_t state = problem->seed;
    call->alpha = rounded(call, call->alpha, call->routine == BLASMUX_HERK);
    call->beta = works_in_place(call) ? 0 : rounded(call, call->beta, has_hermitian_output(call));
    choose_shapes(problem);

    create_input(call, &problem->a, problem->padding[0], has_side(call), &state);
    if (problem->shares_a_b) {
        problem->b = problem->a;
        problem->b.mapping = NULL;
    } else if (!works_in_place(call)) {
        create_input(call, &problem->b, problem->padding[1], false, &state);
    }
    create_output(problem, problem->padding[2], &state);

    const struct matrix *b = works_in_place(call) ? &problem->output : &problem->b;
    call->a = problem->a.data, call->lda = problem->a.stride;
    call->b = b->data, call->ldb = b->stride;
    call->c = problem->output.data, call->ldc = problem->output.stride;
}

void problem_destroy(struct problem *problem) {
    matrix_unmap(&problem->a);
    matrix_unmap(&problem->b);
    matrix_unmap(&problem->output);
    matrix_unmap(&problem->before);
}

void problem_run(const struct problem *problem) {
    call_blas(&problem->call);
}

void problem_reset(const struct problem *problem) {
    for (struct place place = {.within = -1}; matrix_next(&problem->before, &place);)
        memcpy(matrix_address(&problem->output, place.row, place.column),
               matrix_address(&problem->before, place.row, place.column),
               blasmux_element_size(problem->call.precision));
}

bool problem_passes(struct problem problem) {
    problem_create(&problem);
    problem_run(&problem);
    bool is_right = problem_is_right(&problem);
    problem_destroy(&problem);
    return is_right;
}
