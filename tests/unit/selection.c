/* Automatic selection from end to end, with the test device and a made-up stored profile. */
#include "device/harness/steps.h"

#include <blasmux.h>
#include <blasmux/cblas.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { N = 128, MANY = 12 };
static const int64_t SIZES[] = {N, N, N};

static char profile[PATH_MAX], load_log[PATH_MAX + 8];

static void invent_profile(void) {
    char plugins[2 * PATH_MAX];
    char *own = realpath(beside_program("../../lib/blasmux/plugins"), NULL);
    snprintf(plugins, sizeof plugins, "BLASMUX_PLUGIN_PATH=%s:%s", getenv("BLASMUX_PLUGIN_PATH"),
             own);
    free(own);
    struct child child = run_command(WORDS(beside_program("invent_profile")), WORDS(plugins));
    snprintf(profile, sizeof profile, "%s", child.output);
    expect_ending(child, 0, NULL);
    snprintf(load_log, sizeof load_log, "%s.loads", profile);
    unlink(load_log);
    setenv("TESTDEVICE_LOAD_LOG", load_log, 1);
}

/* How many other processes have loaded the test device. */
static int probes(void) {
    int count = 0;
    long previous = 0;
    FILE *log = fopen(load_log, "r");
    for (char line[BLASMUX_NAME_SIZE]; log && fgets(line, sizeof line, log);) {
        long process = strtol(line, NULL, 10);
        count += process != getpid() && process != previous;
        previous = process;
    }
    if (log)
        fclose(log);
    return count;
}

static blasmux_explanation explain(const char *routine) {
    blasmux_explanation explanation;
    assert_int_equal(blasmux_explain(routine, SIZES, 3, &explanation), BLASMUX_OK);
    return explanation;
}

static blasmux_prediction predicted(const char *backend) {
    blasmux_explanation explanation = explain("dgemm");
    int i = 0;
    while (strcmp(explanation.predictions[i].backend, backend) != 0)
        assert_in_range(++i, 0, explanation.count - 1);
    return explanation.predictions[i];
}

/* Makes the call that `explain` describes, and returns a hash of the result's bits. */
static uint64_t multiply(void) {
    enum { ELEMENTS = N * N };
    double *a = malloc(3 * sizeof *a * ELEMENTS), *b = a + ELEMENTS, *c = b + ELEMENTS;
    for (int i = 0; i < 2 * ELEMENTS; i++)
        a[i] = 1.0 / (1 + i % 97);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, N, N, N, 1, a, N, b, N, 0, c, N);
    uint64_t hash = 0;
    for (size_t i = 0; i < ELEMENTS * sizeof *c; i++)
        hash = hash * 31 + ((const unsigned char *)c)[i];
    free(a);
    return hash;
}

static void expect_multiply(const char *reason) {
    multiply();
    assert_string_equal(last_reason(), reason);
}

static void *multiply_on_device(void *unused) {
    expect_multiply("device-faster");
    return unused;
}

static void the_device_starts_exactly_when_the_savings_pay(void) {
    invent_profile();
    blasmux_prediction device = predicted("testdevice");
    assert_true(device.measured && device.usable);
    assert_float_equal(device.start_seconds, 10e-3, 1e-9);
    double saving = predicted("openblas").seconds - device.seconds;
    int waits = (int)(device.start_seconds / saving);
    assert_in_range(waits, 3, MANY - 2);
    for (int left = waits; left > 0; left--) {
        assert_int_equal(explain("dgemm").calls_before_start, left);
        expect_multiply("start-up");
    }
    assert_int_equal(testdevice()->counters().loads, 0);
    assert_int_equal(explain("dgemm").calls_before_start, 0);
    assert_string_equal(explain("dgemm").choice.backend, "testdevice");
    expect_multiply("device-faster");
    assert_true(predicted("testdevice").start_seconds == 0);
    expect_problem(plain_problem(BLASMUX_GEMM, BLASMUX_D, N, N, N), "device-faster");
    assert_int_equal(probes(), 0);
}

static void calls_that_gain_nothing_never_start_it(void) {
    invent_profile();
    assert_string_equal(explain("SGEMM").choice.reason_name, "cpu-faster");
    int64_t waits = explain("dgemm").calls_before_start;
    for (int i = 0; i < 3; i++) {
        expect_problem(plain_problem(BLASMUX_GEMM, BLASMUX_S, N, N, N), "cpu-faster");
        expect_problem(plain_problem(BLASMUX_GEMM, BLASMUX_D, 40, 40, 40), "small");
    }
    assert_int_equal(explain("dgemm").calls_before_start, waits);
    assert_int_equal(testdevice()->counters().loads, 0);
}

static void print_choices_and_bits(void) {
    for (int i = 0; i < MANY; i++) {
        uint64_t hash = multiply();
        printf("%s %llx\n", last_reason(), (unsigned long long)hash);
    }
}

static void every_run_makes_the_same_choices_and_bits(void) {
    invent_profile();
    struct child first = run_self("print_choices_and_bits", NULL);
    struct child delayed = run_self("print_choices_and_bits", WORDS("TESTDEVICE_DELAYS=7"));
    assert_in_range(count_in(first.output, "device-faster"), 1, MANY - 1);
    assert_string_equal(first.output, delayed.output);
    expect_ending(first, 0, NULL);
    expect_ending(delayed, 0, NULL);
}

static void a_call_does_not_queue_for_longer_than_the_cpu_takes(void) {
    invent_profile();
    for (int i = 0; i < MANY; i++)
        multiply();
    testdevice()->hold();
    pthread_t other = start(multiply_on_device, NULL);
    testdevice()->wait_until_held();
    expect_multiply("busy");
    testdevice()->let_go();
    join(other);
    expect_multiply("device-faster");
}

static void explain_once(void) {
    blasmux_prediction device = predicted("testdevice");
    assert_true(device.measured && device.seconds > 0);
}

static void a_damaged_profile_costs_one_measurement(void) {
    invent_profile();
    assert_int_equal(truncate(profile, 100), 0);
    expect_ending(run_self("explain_once", NULL), 0, NULL);
    explain_once();
    assert_int_equal(probes(), 1);
}

static void a_profile_that_cannot_be_stored_serves_the_process(void) {
    invent_profile();
    assert_true(unlink(profile) == 0 && mkdir(profile, S_IRWXU) == 0);
    blasmux_explanation explanation;
    blasmux_status status = blasmux_explain("dgemm", SIZES, 3, &explanation);
    assert_int_equal(rmdir(profile), 0);
    assert_int_equal(status, BLASMUX_OK);
    explain_once();
    assert_int_equal(probes(), 1);
}

static void explain_refuses_bad_input(void) {
    const struct {
        const char *routine;
        const int64_t *sizes;
        int count;
        const char *says;
    } cases[] = {
        {"dgemv", SIZES, 2, "not a level-3 routine"},
        {NULL, SIZES, 3, "not a level-3 routine"},
        {"dgemm_batch_strided", SIZES, 3, "batch"},
        {"dgemm", SIZES, 2, "m n k"},
        {"dsyrk", NULL, 2, "n k"},
        {"dtrsm", (const int64_t[]){4, -1}, 2, "-1"},
        {"dgemm", (const int64_t[]){INT32_MAX, INT32_MAX, 1}, 3, "no machine"},
    };
    blasmux_explanation explanation;
    for (int i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(
            blasmux_explain(cases[i].routine, cases[i].sizes, cases[i].count, &explanation),
            BLASMUX_INVALID_ARGUMENT);
        assert_non_null(strstr(blasmux_error_message(), cases[i].says));
    }
    assert_int_equal(blasmux_explain("dgemm", SIZES, 3, NULL), BLASMUX_INVALID_ARGUMENT);
}

static void note_progress(double fraction, void *context) {
    double *latest = context;
    assert_true(fraction > *latest && fraction <= 1);
    *latest = fraction;
}

static void tuning_replaces_the_profile_and_reports_progress(void) {
    invent_profile();
    double invented = predicted("openblas").seconds, latest = -1;
    assert_int_equal(blasmux_tune(backend_number("openblas"), NULL, NULL),
                     BLASMUX_INVALID_ARGUMENT);
    assert_int_equal(blasmux_tune(backend_number("testdevice"), note_progress, &latest),
                     BLASMUX_OK);
    assert_true(latest == 1);
    assert_true(predicted("openblas").seconds != invented);
    expect_ending(run_self("explain_once", NULL), 0, NULL);
    assert_int_equal(probes(), 1);
}

int main(int count, char **arguments) {
    const struct scenario scenarios[] = {
        {SCENARIO(the_device_starts_exactly_when_the_savings_pay)},
        {SCENARIO(calls_that_gain_nothing_never_start_it)},
        {SCENARIO(print_choices_and_bits), .only_by_name = true},
        {SCENARIO(every_run_makes_the_same_choices_and_bits)},
        {SCENARIO(a_call_does_not_queue_for_longer_than_the_cpu_takes)},
        {SCENARIO(explain_once), .only_by_name = true},
        {SCENARIO(a_damaged_profile_costs_one_measurement)},
        {SCENARIO(a_profile_that_cannot_be_stored_serves_the_process)},
        {SCENARIO(explain_refuses_bad_input)},
        {SCENARIO(tuning_replaces_the_profile_and_reports_progress)},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
