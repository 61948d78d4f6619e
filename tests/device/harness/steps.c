/* Problems, controls and threads for scenarios. */
#include "device/harness/steps.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct testdevice_controls *controls;

static void find_controls(void) {
    void *plugin = dlopen(beside_program("../plugins/testdevice.so"), RTLD_NOW);
    assert_non_null(plugin);
    controls = dlsym(plugin, "testdevice_controls");
    assert_non_null(controls);
}

const struct testdevice_controls *testdevice(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_controls);
    return controls;
}

const char *last_reason(void) {
    blasmux_call_report report;
    assert_true(blasmux_last_call(&report));
    return report.reason_name;
}

struct problem plain_problem(blasmux_routine routine, blasmux_precision precision, int m, int n,
                             int k) {
    struct problem problem = problem_draw(routine * 4 + precision, routine, precision, m, n, k);
    problem.call.interface = FORTRAN;
    problem.call.beta = complex_of(0.75, -0.5);
    problem.shares_a_b = false;
    return problem;
}

blasmux_precision usual_precision(blasmux_routine routine) {
    return routine_exists(routine, BLASMUX_D) ? BLASMUX_D : BLASMUX_Z;
}

struct problem small_gemm(uint64_t seed) {
    struct problem problem = plain_problem(BLASMUX_GEMM, BLASMUX_S, 24, 20, 18);
    problem.seed = seed;
    problem.call.transa = problem.call.transb = 'N';
    return problem;
}

void expect_problem(struct problem problem, const char *reason) {
    assert_true(problem_passes(problem));
    assert_string_equal(last_reason(), reason);
}

void expect_gemm(const char *reason) {
    expect_problem(small_gemm(1), reason);
}

static int compute_in_child(void *unused) {
    (void)unused;
    begin_scenario();
    expect_gemm("forked");
    /* The leak checker would miss the threads that the fork left behind. */
    if (IS_SANITIZED)
        _exit(EXIT_SUCCESS);
    return EXIT_SUCCESS;
}

void expect_child_on_cpu(void) {
    expect_ending(run_function(compute_in_child, NULL, NULL), 0, NULL);
}

void pin_operands(const struct problem *problem) {
    const struct matrix operands[] = {problem->a, problem->b, problem->output};
    for (int i = 0; i < LENGTH(operands); i++)
        if (operands[i].mapping)
            testdevice()->pin(operands[i].mapping, operands[i].mapped);
}

int backend_number(const char *name) {
    for (int i = 0; name && i < blasmux_backend_count(); i++)
        if (strcmp(blasmux_backend_name(i), name) == 0)
            return i;
    return -1;
}

void *call_once(void *unused) {
    expect_gemm("named");
    return unused;
}

pthread_t start(void *(*run)(void *), void *context) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run, context), 0);
    return thread;
}

void join(pthread_t thread) {
    assert_int_equal(pthread_join(thread, NULL), 0);
}
