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

/* Moves the last entry of each output in turn, by far less than its size. */
static void spoil_outputs(void) {
    const blasmux_call *call = &problem.item.call;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        const struct storage *storage = &problem.storages[operand];
        bool is_spare = call->routine == BLASMUX_ROTG ? operand == OPERAND_B
                        : call->routine == BLASMUX_ROTMG
                            ? operand == OPERAND_B || operand == OPERAND_C
                            : call->routine == BLASMUX_IMATCOPY && operand == OPERAND_A;
        if (!is_written(call, operand) || is_spare)
            continue;
        struct entry last = {storage->rows - 1, storage->columns - 1, storage->members - 1};
        void *element = address_of((blasmux_operand){problem_matrix(&problem, operand)->elements,
                                                     position_of(storage, last), 0},
                                   storage->precision);
        blasmux_scalar right = load_scalar(storage->precision, element);
        store_scalar(storage->precision, element, (blasmux_scalar){right.re + 0.002, right.im});
        expect_verdict(false);
        store_scalar(storage->precision, element, right);
    }
}

/* A result for other options than those asked for is the likeliest kind of wrong one. */
static void check_options_from(struct workload_case item, int option) {
    blasmux_call *call = &item.call;
    if (option < OPTION_COUNT) {
        const char *letters = routine_of(call)->options[option] ? option_letters(call, option) : "";
        do {
            if (*letters)
                *option_field(call, option) = *letters;
            check_options_from(item, option + 1);
        } while (*letters && *++letters);
        return;
    }
    choose_strides(call, 2);
    compute(&item);
    time_call(&problem, find_routine(RTLD_DEFAULT, call));
    expect_verdict(true);
    spoil_outputs();
    if (call->uplo) {
        void *function = find_routine(RTLD_DEFAULT, call);
        problem.item.call.uplo = call->uplo == 'L' ? 'U' : 'L';
        time_call(&problem, function);
        problem.item = item;
        expect_verdict(false);
    }
}

TEST(every_routine_and_option_is_judged_rightly) {
    for (const struct routine *routine = ROUTINES; routine < ROUTINES + LENGTH(ROUTINES);
         routine++) {
        for (int variant = 0; variant < 2 * PRECISION_COUNT; variant++) {
            if (!TRAITS[routine->id].names[variant % PRECISION_COUNT])
                continue;
            struct workload_case item = {.call = usual_call(routine, variant % PRECISION_COUNT)};
            blasmux_call *call = &item.call;
            bool is_plain = variant < PRECISION_COUNT;
            for (const char *letter = routine->sizes; *letter; letter++)
                *size_field(call, *letter) = *letter - 'h';
            for (int count = 0; count < COUNT_KINDS; count++)
                if (routine->counts[count])
                    *count_field(call, count) = 1 + count % 2;
            for (int scalar = 0; scalar < SCALAR_COUNT - is_plain; scalar++)
                if (routine->scalars[scalar])
                    *scalar_field(call, scalar) =
                        (blasmux_scalar){0.3 + scalar, is_real_scalar(call, scalar) ? 0 : -0.4};
            call->x.stride *= is_plain ? 1 : 2;
            call->y.stride *= is_plain ? 1 : -3;
            check_options_from(item, 0);
        }
    }
}

TEST(long_sums_and_large_triangles_pass) {
    static const char *const TEXTS[] = {"ssyrk 8 100000 trans=T", "sgemm 9 9 50000 transb=T b=a",
                                        "strsm 900 8 diag=U",     "dgemm 300 alpha=0 beta=2",
                                        "sasum 100000",           "stbsv 5000 diag=U",
                                        "chpr2 300 layout=R"};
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
