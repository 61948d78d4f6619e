/* The kernels that BLASMUX_SMALL_KERNELS names, on seeded problems between guard pages. The
 * argument is how many each routine gets in each precision. */
#include "support/problem.h"
#include "support/random.h"
#include "support/test.h"

#include <blasmux/cblas.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { LARGEST = 32, LARGEST_VOLUME = LARGEST * LARGEST * LARGEST, SKIPPED = 77 };

static const char *const TRANSPOSES[] = {"NN", "NT", "TN", "CT"};

static long rounds = 24;
static uint64_t seed;

static void assert_ran_on_small(void) {
    blasmux_call_report report;
    assert_true(blasmux_last_call(&report));
    assert_string_equal(report.backend, "small");
}

static void check_problem(struct problem problem) {
    assert_true(problem_passes(problem));
    assert_ran_on_small();
}

static struct problem draw(blasmux_routine routine, blasmux_precision precision, int m, int n,
                           int k) {
    return problem_draw(random_bits(&seed), routine, precision, m, n, k);
}

static struct problem draw_between(blasmux_routine routine, blasmux_precision precision, int least,
                                   int most) {
    int m = random_between(&seed, least, most), n = random_between(&seed, least, most);
    return draw(routine, precision, m, n, random_between(&seed, least, most));
}

static int any_magnitude(int most) {
    return (int)pow(most + 0.5, random_between(&seed, 0, 1000) / 1000.0);
}

/* Some size is beyond LARGEST, though not the order of A. */
static struct problem draw_long(blasmux_routine routine, blasmux_precision precision, int least,
                                int most) {
    for (;;) {
        int m = any_magnitude(most), n = any_magnitude(most);
        struct problem problem = draw(routine, precision, m, n, any_magnitude(most));
        int order = problem.call.side == 'L' ? m : n;
        int depth = has_side(&problem.call) ? order : (int)problem.call.k;
        int rows = has_side(&problem.call) || routine == BLASMUX_GEMM ? m : n;
        if (MAX(MAX(rows, n), depth) >= least && 1.0 * rows * n * depth <= LARGEST_VOLUME &&
            (!has_side(&problem.call) || order <= LARGEST))
            return problem;
    }
}

static void check_routines(__typeof__(draw_between) *drawer, int least, int most, long count) {
    for (int routine = FIRST_LEVEL_3; routine <= LAST_LEVEL_3; routine++) {
        bool is_hermitian =
            routine == BLASMUX_HEMM || routine == BLASMUX_HERK || routine == BLASMUX_HER2K;
        for (int precision = is_hermitian ? BLASMUX_C : BLASMUX_S; precision <= BLASMUX_Z;
             precision++)
            for (long round = 0; round < count; round++)
                check_problem(drawer(routine, precision, least, most));
    }
}

/* In column-major form, so that the shape reaches the kernels as it is. */
static struct problem draw_gemm(blasmux_precision precision, const char *transposes, int m, int n,
                                int k) {
    struct problem problem = draw(BLASMUX_GEMM, precision, m, n, k);
    problem.call.interface = FORTRAN;
    problem.call.transa = transposes[0];
    problem.call.transb = transposes[1];
    return problem;
}

static void check_gemm(blasmux_precision precision, const char *transposes, int m, int n, int k) {
    check_problem(draw_gemm(precision, transposes, m, n, k));
}

TEST(problems_within_one_vector_are_right) {
    check_routines(draw_between, 1, 5, rounds);
    check_routines(draw_between, 1, 9, rounds);
}

TEST(problems_of_any_size_that_it_takes_are_right) {
    check_routines(draw_between, 1, LARGEST, rounds);
    check_routines(draw_between, LARGEST, LARGEST, 2);
}

TEST(long_thin_problems_are_right) {
    check_routines(draw_long, LARGEST + 1, 300, rounds / 2);
}

/* Heights of one to five vectors of every width, each with every number of columns. */
TEST(every_shape_of_tile_is_right) {
    static const int HEIGHTS[] = {1, 2, 3, 4, 5, 7, 11, 15, 23, 31, 47, 63, 70};
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++)
        for (int i = 0; i < LENGTH(HEIGHTS); i++)
            for (int n = 1; n <= 9; n++)
                check_gemm(precision, "NN", HEIGHTS[i], n, random_between(&seed, 1, 14));
}

TEST(real_products_of_few_rows_are_right) {
    static const int WIDTHS[] = {7, 15, 23, 31, 47, 63, 70};
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_D; precision++) {
        for (int m = 1; m <= 9; m++) {
            for (int i = 0; i < LENGTH(WIDTHS); i++)
                check_gemm(precision, "TT", m, WIDTHS[i], random_between(&seed, 12, 20));
            for (int n = 1; n <= 9; n++)
                check_gemm(precision, "TN", m, n, random_between(&seed, 30, 70));
        }
    }
}

/* A leading dimension of 1 makes a row a column too. */
TEST(single_lines_without_gaps_are_right) {
    static const int SHAPES[][3] = {{1, 40, 3}, {1, 40, 30}, {40, 1, 30}, {2, 1, 200}, {40, 9, 1}};
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++) {
        for (int i = 0; i < LENGTH(TRANSPOSES) * LENGTH(SHAPES); i++) {
            const int *shape = SHAPES[i / LENGTH(TRANSPOSES)];
            struct problem problem = draw_gemm(precision, TRANSPOSES[i % LENGTH(TRANSPOSES)],
                                               shape[0], shape[1], shape[2]);
            memset(problem.padding, 0, sizeof problem.padding);
            check_problem(problem);
        }
    }
}

TEST(a_shallow_product_adds_to_its_last_rows_once) {
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_D; precision++) {
        for (int m = 33; m < 80; m += 14) {
            struct problem problem = draw_gemm(precision, "NN", m, 19, 2);
            problem.call.beta = 2;
            check_problem(problem);
        }
    }
}

TEST(a_sum_too_long_for_the_stack_is_done_in_parts) {
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++) {
        for (int i = 0; i < LENGTH(TRANSPOSES); i++) {
            check_gemm(precision, TRANSPOSES[i], 3, 2, 1100);
            check_gemm(precision, TRANSPOSES[i], 2, 1, 600);
            check_gemm(precision, TRANSPOSES[i], 32, 3, 130);
        }
    }
}

TEST(a_small_triangle_of_long_sums_is_right) {
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++)
        for (int n = 1; n <= 5; n++)
            for (long round = 0; round < rounds; round++)
                check_problem(
                    draw(BLASMUX_GEMMTR, precision, n, n, random_between(&seed, 60, 600)));
}

TEST(a_real_solve_divides) {
    double a = 49, b = 49; /* 49 times its reciprocal is not 1 */
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, 1, 1, &a, 1,
                &b, 1);
    assert_ran_on_small();
    assert_true(b == 1);
}

TEST(pivots_at_the_ends_of_the_range_do_not_overflow) {
    const double pivots[] = {0x1p-1060, 0x1p1000};
    for (int i = 0; i < 2; i++) {
        double b = pivots[i], z[] = {-pivots[i], pivots[i]};
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, 1, 1,
                    &pivots[i], 1, &b, 1);
        assert_true(b == 1);
        cblas_ztrsm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, 1, 1,
                    (double[]){1, 0}, (double[]){pivots[i], pivots[i]}, 1, z, 1);
        assert_true(z[0] == 0 && z[1] == 1);
        assert_ran_on_small();
    }
}

TEST(an_infinity_reaches_only_the_rows_that_depend_on_it) {
    const double lower[] = {2, 1, NAN, 4};
    double solved[] = {6, INFINITY}, multiplied[] = {6, INFINITY};
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 2, 1, 1, lower, 2,
                solved, 2);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 2, 1, 1, lower, 2,
                multiplied, 2);
    assert_ran_on_small();
    assert_true(solved[0] == 3 && solved[1] == INFINITY);
    assert_true(multiplied[0] == 12 && multiplied[1] == INFINITY);
}

int main(int count, char **arguments) {
    if (count > 1)
        rounds = strtol(arguments[1], NULL, 10);
    if (strstr(blasmux_plugin_problems(), "BLASMUX_SMALL_KERNELS"))
        return SKIPPED;
    if (blasmux_set_backend("small") != BLASMUX_OK)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(problems_within_one_vector_are_right),
        cmocka_unit_test(problems_of_any_size_that_it_takes_are_right),
        cmocka_unit_test(long_thin_problems_are_right),
        cmocka_unit_test(every_shape_of_tile_is_right),
        cmocka_unit_test(real_products_of_few_rows_are_right),
        cmocka_unit_test(single_lines_without_gaps_are_right),
        cmocka_unit_test(a_shallow_product_adds_to_its_last_rows_once),
        cmocka_unit_test(a_sum_too_long_for_the_stack_is_done_in_parts),
        cmocka_unit_test(a_small_triangle_of_long_sums_is_right),
        cmocka_unit_test(a_real_solve_divides),
        cmocka_unit_test(pivots_at_the_ends_of_the_range_do_not_overflow),
        cmocka_unit_test(an_infinity_reaches_only_the_rows_that_depend_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
