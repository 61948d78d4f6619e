/* The other suites are only as good as their judge, so here it is given wrong results. */
#include "variants.h"

#include "support/child.h"

#include <math.h>

static int judge(void *problem) {
    return problem_is_right(problem);
}

static void assert_noticed(struct problem *problem, int row, int column, double complex change) {
    double complex right = matrix_get(&problem->output, row, column);
    matrix_set(&problem->output, row, column, right + change);
    struct child child = run_function(judge, problem, NULL);
    assert_int_equal(child.status, false);
    assert_int_equal(count_in(child.errors, "element"), 1);
    child_free(&child);
    matrix_set(&problem->output, row, column, right);
}

static void check_judge(struct blas_call call) {
    if (call.interface != FORTRAN)
        return;
    struct problem problem = problem_like(&call, 3, 3, 3);
    problem.call.uplo = 'L', problem.padding[2] = 1;
    problem_create(&problem);
    problem_run(&problem);
    assert_true(problem_is_right(&problem));
    assert_noticed(&problem, 2, 2, 2000 * unit_roundoff(call.precision));
    assert_noticed(&problem, 2, 0, NAN);
    assert_noticed(&problem, 0, 2, 1);
    assert_noticed(&problem, 3, 0, 1);
    problem_destroy(&problem);
}

TEST(a_small_error_a_nan_and_a_stray_write_are_all_noticed) {
    for_each_variant(check_judge, ROUTINES(LEVEL_3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_error_a_nan_and_a_stray_write_are_all_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
