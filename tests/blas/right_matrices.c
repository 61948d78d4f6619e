/* Values of levels 2 and 3 that one vendor's library or another gets wrong. */
#include "recorder.h"
#include "variants.h"

#include "support/random.h"

#include <math.h>

/* ---- Operands that must not be read ---------------------------------------------------------- */

/* Of order 3, with bands that are as wide as the matrix. */
static struct blas_call full_of_order_3(struct blas_call call) {
    call.m = call.n = 3, call.k = call.kl = call.ku = 2, call.lda = 5;
    return call;
}

static void check_vector_is_only_scaled(struct blas_call call) {
    call = full_of_order_3(call), call.alpha = 0, call.beta = 2;
    call.y = array_of(&call, VALUES(1, 2, 3));
    call_blas(&call);
    assert_array(&call, call.y, VALUES(2, 4, 6));
    call.a = call.x = filled_array(&call, 15, NAN);
    call_blas(&call);
    assert_array(&call, call.y, VALUES(4, 8, 12));
    call.beta = 0, call.incy = -2;
    call.y = array_of(&call, VALUES(NAN, 1 + I, complex_of(NAN, NAN), 2, 3 + I));
    call_blas(&call);
    assert_array(&call, call.y, VALUES(0, 1 + I, 0, 2, 0));
}

static void check_update_is_skipped(struct blas_call call) {
    call.alpha = 0, call.a = array_of(&call, VALUES(1 + 2 * I));
    call_blas(&call);
    call.x = call.y = filled_array(&call, 1, NAN);
    call_blas(&call);
    assert_array(&call, call.a, VALUES(1 + 2 * I));
}

static void check_matrix_is_only_scaled(struct blas_call call) {
    for (int beta = 0; beta <= 2; beta++) {
        struct problem problem = problem_like(&call, 4, 5, 3);
        problem.call.alpha = 0, problem.call.beta = beta;
        assert_true(problem_passes(problem));

        problem_create(&problem);
        problem.call.a = NULL;
        if (!works_in_place(&call))
            problem.call.b = NULL;
        problem_run(&problem);
        assert_true(problem_is_right(&problem));
        problem_destroy(&problem);
    }
}

TEST(alpha_zero_reads_neither_nan_nor_a_null_pointer) {
    for_each_variant(check_vector_is_only_scaled, ROUTINES(MATRIX_VECTOR_PRODUCTS));
    for_each_variant(check_update_is_skipped, ROUTINES(VECTOR_UPDATES));
    for_each_variant(check_matrix_is_only_scaled, ROUTINES(LEVEL_3));
}

static void check_old_vector_is_ignored(struct blas_call call) {
    call = full_of_order_3(call);
    call.a = filled_array(&call, 15, 1), call.x = array_of(&call, VALUES(1, 2, 3));
    for (const char *transpose = "NTC"; *transpose; transpose++) {
        call.transa = *transpose, call.y = filled_array(&call, 3, complex_of(NAN, NAN));
        call_blas(&call);
        assert_array(&call, call.y, VALUES(6, 6, 6));
    }
}

static void check_old_matrix_is_ignored(struct blas_call call) {
    struct problem problem = problem_like(&call, 4, 5, 3);
    problem.call.beta = 0;
    assert_true(problem_passes(problem));
}

TEST(beta_zero_never_reads_the_output) {
    for_each_variant(check_old_vector_is_ignored, ROUTINES(MATRIX_VECTOR_PRODUCTS));
    for_each_variant(check_old_matrix_is_ignored, ROUTINES(LEVEL_3));
}

static void check_diagonal_output(struct blas_call call) {
    bool is_rank_2 = call.routine == BLASMUX_HER2K || call.routine == BLASMUX_HER2 ||
                     call.routine == BLASMUX_HPR2;
    void *output = array_of(&call, VALUES(complex_of(1, NAN)));
    call.beta = 1, call.b = call.x = call.y = array_of(&call, VALUES(1));
    call.a = has_hermitian_output(&call) ? call.b : output, call.c = output;
    call_blas(&call);
    assert_array(&call, output, VALUES(2 + is_rank_2));
}

static void check_diagonal_input(struct blas_call call) {
    call.a = array_of(&call, VALUES(complex_of(2, NAN)));
    call.b = call.x = array_of(&call, VALUES(3 + I));
    call.c = call.y = array_of(&call, VALUES(0));
    call_blas(&call);
    assert_array(&call, call.c, VALUES(6 + 2 * I));
}

TEST(the_imaginary_part_of_a_hermitian_diagonal_is_never_read) {
    for_each_variant(check_diagonal_output,
                     ROUTINES(BLASMUX_HERK, BLASMUX_HER2K, HERMITIAN_VECTOR_UPDATES));
    for_each_variant(check_diagonal_input,
                     ROUTINES(BLASMUX_HEMM, BLASMUX_HEMV, BLASMUX_HBMV, BLASMUX_HPMV));
}

/* ---- Empty sizes ----------------------------------------------------------------------------- */

static void check_empty_sum(struct blas_call call) {
    const double alphas[] = {1, INFINITY, NAN};
    for (int i = 0; i < LENGTH(alphas); i++) {
        for (int beta = 0; beta <= 2; beta++) {
            struct problem problem = problem_like(&call, 2, 2, 0);
            problem.call.alpha = alphas[i], problem.call.beta = beta;
            assert_true(problem_passes(problem));
        }
    }
}

TEST(k_zero_scales_c_whatever_alpha_is) {
    for_each_variant(check_empty_sum, ROUTINES(BLASMUX_GEMM, BLASMUX_GEMMTR, RANK_UPDATES));
}

/* Every array is a null pointer: not even gemv's y is scaled. */
static void assert_quiet_return(struct blas_call call, int m, int n) {
    call.m = m, call.n = n, call.lda = call.ldb = call.ldc = 3, call.beta = 2;
    complaints.count = 0;
    call_blas(&call);
    assert_int_equal(complaints.count, 0);
}

static void check_no_columns(struct blas_call call) {
    assert_quiet_return(call, 3, 0);
}

static void check_no_rows(struct blas_call call) {
    assert_quiet_return(call, 0, 3);
}

TEST(an_empty_matrix_is_a_quiet_return) {
    for_each_variant(check_no_columns, ROUTINES(MATRIX_VECTOR_PRODUCTS, VECTOR_UPDATES,
                                                VECTOR_TRIANGLES, LEVEL_3, BLASMUX_OMATCOPY));
    for_each_variant(check_no_rows, ROUTINES(BLASMUX_GEMV, BLASMUX_GBMV, BLASMUX_GER, BLASMUX_GERU,
                                             BLASMUX_GERC, BLASMUX_GEMM, BLASMUX_SYMM, BLASMUX_HEMM,
                                             BLASMUX_TRMM, BLASMUX_TRSM, BLASMUX_OMATCOPY));
}

/* ---- Accuracy -------------------------------------------------------------------------------- */

/* The right-hand side is the product of the triangle and a modest solution, while the triangle's
 * inverse is huge: multiplying by that inverse leaves a large residual. */
static void make_ill_conditioned(struct problem *problem) {
    uint64_t state = problem->seed;
    matrix_make_writable(&problem->a);
    for (struct place place = {.within = -1}; matrix_next(&problem->a, &place);)
        if (!isnan(creal(matrix_get(&problem->a, place.row, place.column))))
            matrix_set(&problem->a, place.row, place.column, -9.7 + random_real(&state) / 10);
    matrix_make_read_only(&problem->a);

    struct blas_call product = problem->call;
    product.routine = BLASMUX_TRMM, product.b = problem->before.data;
    call_blas(&product);
    problem_reset(problem);
}

static void check_backward_error(struct blas_call call) {
    bool is_vector = call.routine == BLASMUX_TRSV;
    call.routine = BLASMUX_TRSM;
    for (int options = 0; options < (is_vector ? 2 : 4); options++) {
        struct problem problem = problem_like(&call, 16, is_vector ? 1 : 16, 0);
        problem.call.uplo = "LU"[options % 2], problem.call.side = "LR"[options / 2];
        problem.call.diag = 'U', problem.call.alpha = 1;
        problem_create(&problem);
        make_ill_conditioned(&problem);
        struct blas_call solve = problem.call;
        if (is_vector) {
            solve.routine = BLASMUX_TRSV, solve.n = solve.m;
            solve.x = solve.b, solve.incx = call.interface == CBLAS_ROWS ? solve.ldb : 1;
        }
        call_blas(&solve);
        assert_true(problem_is_right(&problem));
        problem_destroy(&problem);
    }
}

TEST(an_ill_conditioned_solve_is_backward_stable) {
    for_each_variant(check_backward_error, ROUTINES(BLASMUX_TRSM, BLASMUX_TRSV));
}

static void check_division_by_zero(struct blas_call call) {
    call.a = array_of(&call, VALUES(0));
    call.b = call.x = array_of(&call, VALUES(3));
    call_blas(&call);
    /* Whether a complex quotient by zero is infinite or NaN depends on the compiler. */
    if (blasmux_is_complex(call.precision))
        assert_false(isfinite(creal(element_get(call.precision, call.b, 0))));
    else
        assert_array(&call, call.b, VALUES(INFINITY));
}

TEST(a_zero_on_the_diagonal_gives_no_finite_solution) {
    for_each_variant(check_division_by_zero, ROUTINES(BLASMUX_TRSM, VECTOR_SOLVES));
}

/* Large enough for tensor cores, whose TF32 would drop the small part. */
static void check_product_with_identity(struct blas_call call) {
    enum { ORDER = 128, COUNT = ORDER * ORDER };
    const double value = 1 + 0x1p-20;
    call.m = call.n = call.k = call.lda = call.ldb = call.ldc = ORDER;
    call.a = filled_array(&call, COUNT, value), call.b = filled_array(&call, COUNT, 0);
    call.c = works_in_place(&call) ? call.b : filled_array(&call, COUNT, 0);
    for (int i = 0; i < COUNT; i += ORDER + 1)
        element_set(call.precision, call.b, i, 1);
    call_blas(&call);
    for (int row = 0; row < ORDER; row++) {
        for (int column = 0; column <= row; column++) {
            int index = call.interface == CBLAS_ROWS ? row * ORDER + column : column * ORDER + row;
            assert_true(element_get(call.precision, call.c, index) == value);
        }
    }
}

TEST(a_product_with_the_identity_is_exact) {
    for_each_variant(
        check_product_with_identity,
        ROUTINES(BLASMUX_GEMM, BLASMUX_GEMMTR, BLASMUX_SYMM, BLASMUX_HEMM, BLASMUX_TRMM));
}

static void check_wrong_transpose(struct blas_call call) {
    if (!blasmux_is_complex(call.precision))
        return;
    call.transa = has_hermitian_output(&call) ? 'T' : 'C';
    call.a = call.b = call.c = array_of(&call, VALUES(1));
    freeze_arrays();
    assert_refused(&call, 2);
}

TEST(a_complex_rank_update_refuses_the_other_kind_of_transpose) {
    for_each_variant(check_wrong_transpose, ROUTINES(RANK_UPDATES));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alpha_zero_reads_neither_nan_nor_a_null_pointer),
        cmocka_unit_test(beta_zero_never_reads_the_output),
        cmocka_unit_test(the_imaginary_part_of_a_hermitian_diagonal_is_never_read),
        cmocka_unit_test(k_zero_scales_c_whatever_alpha_is),
        cmocka_unit_test(an_empty_matrix_is_a_quiet_return),
        cmocka_unit_test(an_ill_conditioned_solve_is_backward_stable),
        cmocka_unit_test(a_zero_on_the_diagonal_gives_no_finite_solution),
        cmocka_unit_test(a_product_with_the_identity_is_exact),
        cmocka_unit_test(a_complex_rank_update_refuses_the_other_kind_of_transpose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
