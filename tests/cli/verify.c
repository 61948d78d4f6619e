/* The check of results: it takes every right one, and no spoilt one. */
#include "run.h"

#include "cli/workload/timing.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

static struct problem problem;
static char error[BLASMUX_TEXT_SIZE];

static void compute(const struct workload_case *item) {
    assert_int_equal(blasmux_set_backend("openblas"), BLASMUX_OK);
    problem_prepare(&problem, item);
    time_call(&problem, find_routine(RTLD_DEFAULT, &item->call));
}

static void compute_text(const char *text) {
    struct workload_case item;
    assert_true(case_parse(text, 0, &item, error));
    compute(&item);
}

static void expect_verdict(bool is_right) {
    char label[CASE_TEXT_SIZE];
    case_format(&problem.item, label);
    if (problem_verify(&problem, error) != is_right)
        fail_msg("%s: %s", label, is_right ? error : "a wrong result passed");
}

/* A result for other options than those asked for is the likeliest kind of wrong one. */
static void check_options_from(struct workload_case item, int option) {
    blasmux_call *call = &item.call;
    if (option < OPTION_COUNT) {
        const char *letters = option_value(call, option) ? option_letters(call, option) : "";
        do {
            *option_field(call, option) = *letters;
            check_options_from(item, option + 1);
        } while (*letters && *++letters);
        return;
    }
    choose_strides(call, 2);
    compute(&item);
    expect_verdict(true);
    time_call(&problem, find_routine(RTLD_DEFAULT, call));
    expect_verdict(true);
    if (call->uplo) {
        problem.item.call.uplo = call->uplo == 'L' ? 'U' : 'L';
        expect_verdict(false);
    }
    problem.item = item;
    problem.item.call.alpha.re *= 1.001;
    expect_verdict(false);
}

TEST(every_routine_and_option_is_judged_rightly) {
    for (const struct routine *routine = ROUTINES; routine < ROUTINES + ROUTINE_COUNT; routine++) {
        for (int variant = 0; variant < 8; variant++) {
            struct workload_case item = {
                .call = {.routine = routine->id, .precision = variant % 4}};
            blasmux_call *call = &item.call;
            char name[ROUTINE_NAME_SIZE];
            routine_name(call, name);
            if (!case_start(name, call))
                continue;
            for (const char *letter = routine->sizes; *letter; letter++)
                *size_field(call, *letter) = *letter - 'a';
            bool is_complex = blasmux_is_complex(call->precision) && routine->id != BLASMUX_HERK;
            call->alpha = (blasmux_scalar){0.3, is_complex ? -0.4 : 0};
            if (variant >= 4 && output_of(call) == OPERAND_C)
                call->beta = (blasmux_scalar){0.7, is_complex && routine->id != BLASMUX_HER2K};
            check_options_from(item, 0);
        }
    }
}

TEST(long_sums_and_large_triangles_pass) {
    static const char *const TEXTS[] = {"ssyrk 8 100000 trans=T", "sgemm 9 9 50000 transb=T b=a",
                                        "strsm 900 8 diag=U", "dgemm 300 alpha=0 beta=2"};
    for (int i = 0; i < LENGTH(TEXTS); i++) {
        compute_text(TEXTS[i]);
        expect_verdict(true);
    }
}

TEST(a_single_unwritten_entry_is_found) {
    const double marks[] = {POISON, NAN};
    for (int i = 0; i < LENGTH(marks); i++) {
        compute_text("dgemm 500 500 4");
        ((double *)problem.matrices[OPERAND_C].elements)[123 + 321 * 500] = marks[i];
        expect_verdict(false);
        assert_non_null(strstr(error, "entry (124, 322) was left unwritten"));
    }
}

TEST(quantiles_and_means_are_right) {
    struct timings timings = {0};
    struct geometric_mean mean = {0};
    const double values[] = {16, 1, 4, 64};
    for (int i = 0; i < LENGTH(values); i++) {
        timings_add(&timings, values[i]);
        mean_add(&mean, values[i]);
    }
    assert_true(timings_quantile(&timings, 0) == 1 && timings_quantile(&timings, 0.5) == 10);
    assert_true(fabs(mean_value(&mean) - 8) < 1e-12 && mean.least == 1 && mean.most == 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_routine_and_option_is_judged_rightly),
        cmocka_unit_test(long_sums_and_large_triangles_pass),
        cmocka_unit_test(a_single_unwritten_entry_is_found),
        cmocka_unit_test(quantiles_and_means_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
