/* Which calls the back end for small calls takes, and what is reported of them. */
#include "support/problem.h"
#include "support/test.h"

#include <blasmux/cblas.h>

#include <stdlib.h>
#include <string.h>

static void assert_placed(const char *backend, const char *reason) {
    blasmux_call_report report;
    assert_true(blasmux_last_call(&report));
    assert_string_equal(report.backend, backend);
    assert_string_equal(report.reason_name, reason);
}

/* On the left, so that m is the order of A. */
static void check_shape(const char *named, int m, int n, const char *backend, const char *reason) {
    assert_int_equal(blasmux_set_backend(named), BLASMUX_OK);
    struct problem problem = problem_draw(1, BLASMUX_SYMM, BLASMUX_D, m, n, m);
    problem.call.side = 'L';
    assert_true(problem_passes(problem));
    assert_placed(backend, reason);
    blasmux_explanation explanation;
    assert_int_equal(blasmux_explain("dsymm", (int64_t[]){m, n}, 2, &explanation), BLASMUX_OK);
    assert_string_equal(explanation.choice.backend, backend);
    assert_string_equal(explanation.choice.reason_name, reason);
    assert_int_equal(blasmux_set_backend(NULL), BLASMUX_OK);
}

static void check_place(const char *named, int size, const char *backend, const char *reason) {
    check_shape(named, size, size, backend, reason);
}

static blasmux_backend_info *inspect(const char *name) {
    int number = 0;
    while (number < blasmux_backend_count() && strcmp(blasmux_backend_name(number), name) != 0)
        number++;
    static blasmux_backend_info info;
    assert_int_equal(blasmux_inspect(number, &info), BLASMUX_OK);
    return &info;
}

TEST(automatic_selection_gives_it_small_calls_only) {
    check_place("auto", 2, "small", "small");
    check_place("auto", 33, "openblas", "small");
}

TEST(a_long_call_of_little_work_is_small_unless_a_is_large) {
    bool has_volumes = !strstr(inspect("small")->version, "baseline");
    check_shape("auto", 2, 100, has_volumes ? "small" : "openblas", "small");
    check_shape("auto", 2, 9000, "openblas", "small");
    check_shape("auto", 33, 1, "openblas", "small");
    check_shape("small", 2, 8192, "small", "named");
    check_shape("small", 2, 8193, "openblas", "declined");
    check_shape("small", 33, 1, "openblas", "declined");
}

TEST(a_volume_that_overflows_is_not_small) {
    const int64_t size = 1 << 22; /* whose cube is 0 in 64 bits */
    assert_int_equal(blasmux_set_backend("small"), BLASMUX_OK);
    blasmux_explanation explanation;
    assert_int_equal(blasmux_explain("dgemm", (int64_t[]){size, size, size}, 3, &explanation),
                     BLASMUX_OK);
    assert_string_equal(explanation.choice.backend, "openblas");
    assert_int_equal(blasmux_set_backend(NULL), BLASMUX_OK);
}

TEST(it_stays_out_when_the_cpu_library_is_named) {
    check_place("openblas", 4, "openblas", "named");
}

TEST(when_named_it_declines_only_what_it_cannot_do) {
    assert_int_equal(blasmux_set("strict", "1"), BLASMUX_OK);
    check_place("small", 32, "small", "named");
    check_place("small", 33, "openblas", "declined");
    assert_int_equal(blasmux_set_thread_backend("small"), BLASMUX_OK);
    assert_true(cblas_ddot(1, (double[]){2}, 1, (double[]){3}, 1) == 6);
    assert_placed("openblas", "declined");
    assert_int_equal(blasmux_set_thread_backend(NULL), BLASMUX_OK);
    assert_int_equal(blasmux_set("strict", NULL), BLASMUX_OK);
}

TEST(logging_changes_no_bit_and_no_place) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct problem problem = problem_draw_any(seed, 40);
        problem_create(&problem);
        const struct matrix *output = &problem.output;
        const char *last = matrix_address(output, output->rows - 1, output->columns - 1);
        size_t bytes = last - (char *)output->data + blasmux_element_size(output->precision);
        problem_run(&problem);
        blasmux_call_report quiet;
        assert_true(blasmux_last_call(&quiet));
        void *first = memcpy(test_malloc(bytes), output->data, bytes);
        problem_reset(&problem);
        assert_int_equal(blasmux_set("log", "summary"), BLASMUX_OK);
        problem_run(&problem);
        assert_int_equal(blasmux_set("log", NULL), BLASMUX_OK);
        assert_placed(quiet.backend, quiet.reason_name);
        assert_memory_equal(first, output->data, bytes);
        test_free(first);
        problem_destroy(&problem);
    }
}

TEST(it_serves_the_products_of_a_batch) {
    const double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8};
    double c[2];
    cblas_dgemm_batch_strided(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 2, 1, a, 1, 2, b, 2,
                              2, 0, c, 1, 1, 2);
    assert_placed("small", "small");
    assert_true(c[0] == 17 && c[1] == 53);
}

/* Every element of A and B is 1 + i, so each of C is 2 k i. */
static void check_complex_batch(const char *named, int n, const char *backend) {
    enum { M = 48, K = 50, COUNT = 16 };
    static float complex factor[M * K], c[COUNT * M * M];
    for (int i = 0; i < LENGTH(factor); i++)
        factor[i] = 1 + I;
    memset(c, 0, sizeof c);
    assert_int_equal(blasmux_set_backend(named), BLASMUX_OK);
    int count = COUNT * M / n;
    cblas_cgemm_batch_strided(CblasColMajor, CblasNoTrans, CblasNoTrans, M, n, K, (float[]){1, 0},
                              factor, M, 0, factor, K, 0, (float[]){0, 0}, c, M, M * n, count);
    blasmux_call_report report;
    assert_true(blasmux_last_call(&report));
    assert_string_equal(report.backend, backend);
    for (int i = 0; i < LENGTH(c); i++)
        assert_true(c[i] == 2 * K * I);
    assert_int_equal(blasmux_set_backend(NULL), BLASMUX_OK);
}

TEST(it_takes_the_parts_of_a_complex_batch_that_threads_share) {
    bool takes = inspect("openblas")->threads > 1 && !strstr(inspect("small")->version, "baseline");
    check_complex_batch("auto", 48, takes ? "small" : "openblas");
    check_complex_batch("auto", 4, "openblas");
    check_complex_batch("openblas", 48, "openblas");
    check_complex_batch("small", 48, "openblas");
}

TEST(it_is_listed_with_its_instruction_set) {
    const blasmux_backend_info *info = inspect("small");
    assert_true(info->usable && info->is_cpu && info->is_small);
    assert_non_null(strstr(info->version, " kernels"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(automatic_selection_gives_it_small_calls_only),
        cmocka_unit_test(a_long_call_of_little_work_is_small_unless_a_is_large),
        cmocka_unit_test(a_volume_that_overflows_is_not_small),
        cmocka_unit_test(it_stays_out_when_the_cpu_library_is_named),
        cmocka_unit_test(when_named_it_declines_only_what_it_cannot_do),
        cmocka_unit_test(logging_changes_no_bit_and_no_place),
        cmocka_unit_test(it_serves_the_products_of_a_batch),
        cmocka_unit_test(it_takes_the_parts_of_a_complex_batch_that_threads_share),
        cmocka_unit_test(it_is_listed_with_its_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
