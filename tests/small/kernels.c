/* The kernels that BLASMUX_SMALL_KERNELS names, on seeded problems between guard pages. The
 * argument is how many each routine gets in each precision. */
#include "support/problem.h"
#include "support/random.h"
#include "support/test.h"

#include <blasmux/cblas.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST = 32, SKIPPED = 77 };

static long rounds = 24;
static uint64_t seed;

static void assert_ran_on_small(void) {
    blasmux_call_report report;
    assert_true(blasmux_last_call(&report));
    assert_string_equal(report.backend, "small");
}

static void check_problem(blasmux_routine routine, blasmux_precision precision, int m, int n,
                          int k) {
    assert_true(problem_passes(problem_draw(random_bits(&seed), routine, precision, m, n, k)));
    assert_ran_on_small();
}

static void check_sizes(int least, int most, long count) {
    for (int routine = FIRST_LEVEL_3; routine <= LAST_LEVEL_3; routine++) {
        bool is_hermitian =
            routine == BLASMUX_HEMM || routine == BLASMUX_HERK || routine == BLASMUX_HER2K;
        for (int precision = is_hermitian ? BLASMUX_C : BLASMUX_S; precision <= BLASMUX_Z;
             precision++) {
            for (long round = 0; round < count; round++) {
                int m = random_between(&seed, least, most), n = random_between(&seed, least, most);
                check_problem(routine, precision, m, n, random_between(&seed, least, most));
            }
        }
    }
}

TEST(problems_within_one_vector_are_right) {
    check_sizes(1, 5, rounds);
    check_sizes(1, 9, rounds);
}

TEST(problems_of_any_size_that_it_takes_are_right) {
    check_sizes(1, LARGEST, rounds);
    check_sizes(LARGEST, LARGEST, 2);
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
        cmocka_unit_test(a_real_solve_divides),
        cmocka_unit_test(pivots_at_the_ends_of_the_range_do_not_overflow),
        cmocka_unit_test(an_infinity_reaches_only_the_rows_that_depend_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
