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

static void check_place(const char *named, int size, const char *backend, const char *reason) {
    assert_int_equal(blasmux_set_backend(named), BLASMUX_OK);
    assert_true(problem_passes(problem_draw(1, BLASMUX_SYMM, BLASMUX_D, size, size, size)));
    assert_placed(backend, reason);
    blasmux_explanation explanation;
    assert_int_equal(blasmux_explain("dsymm", (int64_t[]){size, size}, 2, &explanation),
                     BLASMUX_OK);
    assert_string_equal(explanation.choice.backend, backend);
    assert_string_equal(explanation.choice.reason_name, reason);
    assert_int_equal(blasmux_set_backend(NULL), BLASMUX_OK);
}

TEST(automatic_selection_gives_it_small_calls_only) {
    check_place("auto", 4, "small", "small");
    check_place("auto", 33, "openblas", "small");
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

TEST(it_is_listed_with_its_instruction_set) {
    int number = 0;
    while (number < blasmux_backend_count() && strcmp(blasmux_backend_name(number), "small") != 0)
        number++;
    static blasmux_backend_info info;
    assert_int_equal(blasmux_inspect(number, &info), BLASMUX_OK);
    assert_true(info.usable && info.is_cpu && info.is_small);
    assert_non_null(strstr(info.version, " kernels"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(automatic_selection_gives_it_small_calls_only),
        cmocka_unit_test(it_stays_out_when_the_cpu_library_is_named),
        cmocka_unit_test(when_named_it_declines_only_what_it_cannot_do),
        cmocka_unit_test(logging_changes_no_bit_and_no_place),
        cmocka_unit_test(it_serves_the_products_of_a_batch),
        cmocka_unit_test(it_is_listed_with_its_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
