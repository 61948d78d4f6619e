/* GPU stacks that are missing, damaged or wrong.
 *
 * Each is tried with its back end named, which needs only a tiny call. Automatic selection needs a
 * second of work before it looks for a device, so it meets a few of them, or all with
 * SWEEP_IN_FULL=1. */
#include "device/harness/steps.h"

#include <blasmux/cblas.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRIVER "TESTDEVICE_LIBRARY=libcuda.so.1"
#define ALONE "TESTDEVICE_COUNT=0"

static const struct stack {
    const char *backend;
    const char *folder; /* holds the libcuda.so.1 that is found first */
    const char *setting;
    const char *cause, *file; /* what the problem must mention */
    bool is_always_automatic;
} STACKS[] = {
    {"testdevice", "", "TESTDEVICE_LIBRARY=libabsent.so.1", "No such file", "libabsent.so.1",
     false},
    {"testdevice", "junk", DRIVER, "invalid ELF header", "junk/libcuda.so.1", false},
    {"testdevice", "truncated", DRIVER, "truncated", "truncated/libcuda.so.1", true},
    {"testdevice", "dependent", DRIVER, "No such file", "libabsent.so.1", false},
    {"testdevice", "crashing", DRIVER, "crash", "libcuda.so.1", false},
    {"testdevice", "hanging", DRIVER, "hung", "libcuda.so.1", false},
    {"testdevice", "", "TESTDEVICE_CRASH=1", "crash", "", false},
    {"testdevice", "", "TESTDEVICE_COUNT=0", "there is no test device", "", false},
    {"testdevice", "", "TESTDEVICE_WRONG_GEMM=1", "wrong", "gemm", true},
    {"cublas", "stub", ALONE, "stub", "stub/libcuda.so.1", false},
    {"cublas", "old", ALONE, "11.0", "old/libcuda.so.1", false},
    {"cublas", "junk", ALONE, "invalid ELF header", "junk/libcuda.so.1", false},
    {"cublas", "truncated", ALONE, "truncated", "truncated/libcuda.so.1", false},
    {"cublas", "dependent", ALONE, "No such file", "libabsent.so.1", false},
    {"cublas", "crashing", ALONE, "crash", "libcuda.so.1", false},
};

static const struct stack *stack_under_test(void) {
    return &STACKS[expected("STACK")];
}

static void expect_untouched_process(void) {
    assert_int_equal(testdevice()->counters().loads, 0);
    assert_false(has_gpu_library());
}

static void inspection_names_the_cause(void) {
    static blasmux_backend_info info;
    const struct stack *stack = stack_under_test();
    assert_int_equal(blasmux_inspect(backend_number(stack->backend), &info), BLASMUX_OK);
    printf("problem: %s\nremedy: %s\n", info.problem, info.remedy);
    fflush(stdout);
    assert_false(info.usable);
    assert_non_null(strstr(info.problem, stack->cause));
    assert_non_null(strstr(info.problem, stack->file));
    assert_true(*info.remedy);
    expect_untouched_process();
}

static void named_calls_fall_back_to_the_cpu(void) {
    assert_int_equal(blasmux_set_backend(stack_under_test()->backend), BLASMUX_OK);
    expect_gemm("no-device");
    expect_gemm("no-device");
    expect_untouched_process();
}

/* Repeats a mid-size product until it has earned a look at the devices. */
static void automatic_calls_stay_on_the_cpu(void) {
    enum { ORDER = 1024, ELEMENTS = ORDER * ORDER, MOST_CALLS = 1000 };
    static float ones[ELEMENTS], sums[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++)
        ones[i] = 1;
    int calls = 0;
    do {
        cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, ORDER, ORDER, ORDER, 1, ones, ORDER,
                    ones, ORDER, 1, sums, ORDER);
    } while (++calls < MOST_CALLS && strcmp(last_reason(), "start-up") == 0);
    assert_string_equal(last_reason(), "no-device");
    for (int i = 0; i < ELEMENTS; i++)
        assert_true(sums[i] == (float)(calls * ORDER));
    expect_untouched_process();
}

static void a_cpu_device_is_listed_but_never_loaded_by_automatic_selection(void) {
    static blasmux_backend_info info;
    automatic_calls_stay_on_the_cpu();
    assert_int_equal(blasmux_inspect(backend_number("testdevice"), &info), BLASMUX_OK);
    assert_true(info.usable && info.devices[0].kind == BLASMUX_DEVICE_CPU);
    expect_untouched_process();
    assert_int_equal(blasmux_set_backend("testdevice"), BLASMUX_OK);
    expect_gemm("named");
}

static void a_device_without_double_precision_serves_single(void) {
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++)
        expect_problem(plain_problem(BLASMUX_GEMM, precision, 9, 8, 7),
                       blasmux_is_double(precision) ? "declined" : "named");
}

static struct child run_on(const struct stack *stack, const char *scenario, const char *strict) {
    char number[BLASMUX_NAME_SIZE], path[4 * PATH_MAX];
    const char *usual = getenv("LD_LIBRARY_PATH");
    snprintf(number, sizeof number, "STACK=%d", (int)(stack - STACKS));
    snprintf(path, sizeof path, "LD_LIBRARY_PATH=%s%s%s", beside_program(stack->folder),
             usual ? ":" : "", usual ? usual : "");
    bool hangs = strcmp(stack->folder, "hanging") == 0;
    /* No profile is kept, since a hang would be remembered for the next stack. */
    return run_self(scenario, WORDS(number, path, "XDG_CACHE_HOME=/dev/null", stack->setting,
                                    strict, "BLASMUX_BACKEND",
                                    hangs ? "BLASMUX_PROBE_TIMEOUT=1" : "BLASMUX_PROBE_TIMEOUT"));
}

static void a_broken_stack_is_survived(void **state) {
    const struct stack *stack = *state;
    if (backend_number(stack->backend) < 0 || access(beside_program(stack->folder), F_OK) != 0)
        skip();
    const char *lenient = "BLASMUX_STRICT=0", *strict = "BLASMUX_STRICT=1";
    expect_ending(run_on(stack, "named_calls_fall_back_to_the_cpu", lenient), 0, stack->cause);
    expect_ending(run_on(stack, "named_calls_fall_back_to_the_cpu", strict), 1, stack->cause);
    expect_ending(run_on(stack, "inspection_names_the_cause", lenient), 0, NULL);
    if (stack->is_always_automatic || getenv("SWEEP_IN_FULL"))
        expect_ending(run_on(stack, "automatic_calls_stay_on_the_cpu", lenient), 0, NULL);
}

static int try_every_stack(void) {
    static char names[LENGTH(STACKS)][BLASMUX_NAME_SIZE];
    struct CMUnitTest tests[LENGTH(STACKS)];
    for (int i = 0; i < LENGTH(STACKS); i++) {
        const struct stack *stack = &STACKS[i];
        snprintf(names[i], sizeof names[i], "a_broken_stack_is_survived %s %s", stack->backend,
                 *stack->folder ? stack->folder : stack->setting);
        tests[i] = (struct CMUnitTest){names[i], a_broken_stack_is_survived,
                                       .initial_state = (void *)stack};
    }
    return cmocka_run_group_tests(tests, NULL, NULL) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int count, char **arguments) {
    const struct scenario scenarios[] = {
        {SCENARIO(inspection_names_the_cause), .only_by_name = true},
        {SCENARIO(named_calls_fall_back_to_the_cpu), .only_by_name = true},
        {SCENARIO(automatic_calls_stay_on_the_cpu), .only_by_name = true},
        {SCENARIO(a_cpu_device_is_listed_but_never_loaded_by_automatic_selection),
         WORDS("BLASMUX_BACKEND", "TESTDEVICE_KIND=2")},
        {SCENARIO(a_device_without_double_precision_serves_single),
         WORDS("TESTDEVICE_NO_DOUBLE=1")},
    };
    int status = run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
    return count > 1 ? status : try_every_stack() | status;
}
