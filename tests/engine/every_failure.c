/* Fails the device at each operation of each level-3 routine in turn, in a fresh process.
 *
 * By default a routine has one precision, and the kinds of failure take turns over the variants, so
 * that every operation meets every kind and every variant. Sanitizers, which start slowly, sample
 * the operations. SWEEP_IN_FULL=1 tries every combination. */
#include "device/harness/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SANITIZED_STEP = 23, NEVER_STRUCK = 3 };

static const struct variant {
    char side, uplo;
    bool is_first_call, is_long, is_pinned, overwrites;
} VARIANTS[] = {
    {'L', 'L', .is_first_call = true},
    {'R', 'L', .is_long = true},
    {'L', 'U', .is_pinned = true},
    {'R', 'U', .is_pinned = true, .overwrites = true},
};

/* Travels to the child as one character for each field, followed by `nth`. */
struct trial {
    blasmux_routine routine;
    blasmux_precision precision;
    int variant;
    enum testdevice_failure failure;
    int nth;
};

static struct problem problem_of(const struct trial *trial) {
    const struct variant *variant = &VARIANTS[trial->variant];
    struct problem problem =
        plain_problem(trial->routine, trial->precision, 19, 17, variant->is_long ? 57 : 13);
    problem.call.side = variant->side;
    problem.call.uplo = variant->uplo;
    problem.call.alpha = complex_of(-1.5, 0.25);
    problem.call.beta *= !variant->overwrites;
    problem_create(&problem);
    if (variant->is_pinned)
        pin_operands(&problem);
    return problem;
}

static void run_and_check(const struct problem *problem) {
    problem_reset(problem);
    problem_run(problem);
    assert_int_equal(testdevice()->counters().queued, 0);
    assert_true(problem_is_right(problem));
}

static void check_device_still_works(const struct problem *problem) {
    assert_string_equal(last_reason(), "named");
    run_and_check(problem);
    assert_string_equal(last_reason(), "named");
}

/* A device lost at the very end of a call is noticed by the next. One that would not even open
 * counts as absent. */
static void check_device_is_retired(const struct problem *problem, bool has_opened) {
    const char *reason = has_opened ? "failed" : "no-device";
    run_and_check(problem);
    assert_string_equal(last_reason(), reason);
    int64_t operations = testdevice()->counters().operations;
    expect_gemm(reason);
    assert_int_equal(testdevice()->counters().operations, operations);
}

static int carry_out(const struct trial *trial) {
    begin_scenario();
    struct problem problem = problem_of(trial);
    if (!VARIANTS[trial->variant].is_first_call)
        run_and_check(&problem);
    testdevice()->delay(trial->nth % 2 ? (unsigned)trial->nth / 2 : 0);
    testdevice()->fail_at(trial->nth, trial->failure);
    run_and_check(&problem);
    testdevice()->delay(0);
    struct testdevice_counters counters = testdevice()->counters();
    if (!counters.failure_site) {
        assert_string_equal(last_reason(), "named");
        assert_true(counters.computes >= 3);
        return NEVER_STRUCK;
    }
    printf("the failure struck in %s\n", counters.failure_site);
    fflush(stdout);
    bool refused_to_open =
        strcmp(counters.failure_site, "open") == 0 && trial->failure == TESTDEVICE_REFUSES;
    if (trial->failure == TESTDEVICE_EXHAUSTED)
        check_device_still_works(&problem);
    else
        check_device_is_retired(&problem, !refused_to_open);
    return EXIT_SUCCESS;
}

/* False once the call has fewer than `nth` operations. */
static bool attempt(struct trial trial) {
    char argument[BLASMUX_NAME_SIZE];
    snprintf(argument, sizeof argument, "%d%d%d%d%d", (int)trial.routine - FIRST_LEVEL_3,
             (int)trial.precision, trial.variant, (int)trial.failure, trial.nth);
    struct child child = run_self(argument, WORDS("BLASMUX_TILE=8"));
    bool has_struck = child.status != NEVER_STRUCK;
    bool is_fatal = has_struck && trial.failure != TESTDEVICE_EXHAUSTED;
    if ((has_struck && child.status != 0) || count_in(child.errors, "\n") != is_fatal)
        fprintf(stderr, "to repeat this, pass the argument %s with BLASMUX_TILE=8\n", argument);
    expect_ending(child, has_struck ? 0 : NEVER_STRUCK, is_fatal ? TESTDEVICE_FAILURE_TEXT : NULL);
    return has_struck;
}

static void sweep(struct trial trial, int turn, int step) {
    for (trial.nth = 1 + (int)(trial.routine + trial.variant) % step;; trial.nth += step) {
        trial.failure = (trial.nth + trial.variant + turn) % TESTDEVICE_FAILURE_COUNT;
        if (!attempt(trial))
            break;
    }
    assert_true(trial.nth > SANITIZED_STEP);
}

static void result_is_right_whichever_operation_fails(void **state) {
    struct trial trial = {.routine = *(blasmux_routine *)*state};
    bool is_full = getenv("SWEEP_IN_FULL");
    blasmux_precision chosen = trial.routine % 4;
    if (!routine_exists(trial.routine, chosen))
        chosen += BLASMUX_C;
    for (trial.precision = BLASMUX_S; trial.precision <= BLASMUX_Z; trial.precision++) {
        if (is_full ? !routine_exists(trial.routine, trial.precision) : trial.precision != chosen)
            continue;
        for (trial.variant = 0; trial.variant < LENGTH(VARIANTS); trial.variant++)
            for (int turn = 0; turn < (is_full ? TESTDEVICE_FAILURE_COUNT : 1); turn++)
                sweep(trial, turn, IS_SANITIZED && !is_full ? SANITIZED_STEP : 1);
    }
}

#define ROUTINE(name)                                                                              \
    {                                                                                              \
#name "_is_right_whichever_operation_fails", result_is_right_whichever_operation_fails,    \
            .initial_state = &(blasmux_routine) {                                                  \
            BLASMUX_##name                                                                         \
        }                                                                                          \
    }

int main(int count, char **arguments) {
    const char *text = arguments[count - 1];
    if (count > 1 && strlen(text) > 4)
        return carry_out(&(struct trial){FIRST_LEVEL_3 + text[0] - '0', text[1] - '0',
                                         text[2] - '0', text[3] - '0',
                                         (int)strtol(text + 4, NULL, 10)});
    const struct CMUnitTest tests[] = {
        ROUTINE(GEMM), ROUTINE(GEMMTR), ROUTINE(SYMM),  ROUTINE(HEMM), ROUTINE(SYRK),
        ROUTINE(HERK), ROUTINE(SYR2K),  ROUTINE(HER2K), ROUTINE(TRMM), ROUTINE(TRSM)};
    return cmocka_run_group_tests(tests, NULL, NULL) ? EXIT_FAILURE : EXIT_SUCCESS;
}
