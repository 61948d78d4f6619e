/* Other libraries in OpenBLAS's place. The argument is a real one, which must pass the
 * command's check; with none, made-up ones show what can go wrong. */
#include "cli/run.h"

#include <stdio.h>

static const struct child *with_library(const char *library, const char *const *arguments) {
    char setting[4096];
    snprintf(setting, sizeof setting, "BLASMUX_CPU_LIBRARY=%s", library);
    return run_built("bin/blasmux", arguments, WORDS(setting));
}

static void every_routine_is_right(void **library) {
    const struct child *child = with_library(*library, WORDS("check", "-qt600", "openblas"));
    expect_status(child, 0);
    expect_text(child, "^PASSED$");
}

TEST(complex_values_may_be_returned_through_an_argument) {
    every_routine_is_right(&(void *){"./libstoring_blas.so"});
}

TEST(a_faulty_complex_sum_is_not_used) {
    const struct child *child =
        with_library("./libmisadding_blas.so",
                     WORDS("bench", "scasum 19", "scasum 19 incx=3", "-r1", "-wopenblas"));
    expect_status(child, 0);
    assert_int_equal(count_in(child->output, "scasum 19"), 2);
}

TEST(wide_integers_are_refused) {
    const struct child *child = with_library("./libwide_blas.so", WORDS("info"));
    expect_status(child, 1);
    expect_text(child, "problem +./libwide_blas.so takes 64-bit integers\n +remedy .*32-bit");
}

TEST(a_missing_routine_is_named) {
    const struct child *child = with_library("./libpartial_blas.so", WORDS("info"));
    expect_status(child, 1);
    expect_text(child, "problem +.*libpartial_blas.so.*srotmg_\n +remedy ");
}

TEST(a_library_that_would_call_back_for_ever_is_refused) {
    const struct child *child = run_built("tests/install/installed_user", NULL,
                                          WORDS("BLASMUX_CPU_LIBRARY=./libcalling_blas.so"));
    expect_status(child, 1);
    expect_text(child, "^blasmux: .*calls back into blasmux");
}

TEST(kernels_older_than_the_processor_get_advice) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        const struct child *child = BLASMUX_WITH(WORDS("OPENBLAS_CORETYPE=Prescott"), "info");
        expect_status(child, 0);
        expect_text(child,
                    "advice +OpenBLAS runs its Prescott .*OPENBLAS_CORETYPE=(Haswell|SkylakeX)$");
        child =
            BLASMUX_WITH(WORDS(count_in(child->output, "=Haswell") ? "OPENBLAS_CORETYPE=Haswell"
                                                                   : "OPENBLAS_CORETYPE=SkylakeX"),
                         "info");
        assert_int_equal(count_in(child->output, "advice"), 0);
        return;
    }
#endif
    skip();
}

int main(int count, char **arguments) {
    const struct CMUnitTest made_up[] = {
        cmocka_unit_test(complex_values_may_be_returned_through_an_argument),
        cmocka_unit_test(a_faulty_complex_sum_is_not_used),
        cmocka_unit_test(wide_integers_are_refused),
        cmocka_unit_test(a_missing_routine_is_named),
        cmocka_unit_test(a_library_that_would_call_back_for_ever_is_refused),
        cmocka_unit_test(kernels_older_than_the_processor_get_advice),
    };
    const struct CMUnitTest real[] = {
        cmocka_unit_test_prestate(every_routine_is_right, arguments[1])};
    return count > 1 ? cmocka_run_group_tests(real, NULL, NULL)
                     : cmocka_run_group_tests(made_up, NULL, NULL);
}
