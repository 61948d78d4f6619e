/* The engine as a neighbour: device memory, pinned memory and threads. */
#include "device/harness/steps.h"

#include <blasmux/cblas.h>

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static void run_every_routine(void) {
    for (int routine = FIRST_LEVEL_3; routine <= LAST_LEVEL_3; routine++)
        for (int side = 0; side < 2; side++) {
            struct problem problem = plain_problem(routine, BLASMUX_Z, 90, 85, 60);
            problem.call.side = "LR"[side];
            expect_problem(problem, "named");
        }
}

static void device_memory_stays_within_its_limit(void) {
    run_every_routine();
    assert_in_range(testdevice()->counters().peak_bytes, 1, expected("MOST_BYTES"));
    assert_int_equal(testdevice()->counters().errors, 0);
}

/* The device aborts if it is asked for more. */
static void buffers_and_triangles_stay_within_what_the_device_takes(void) {
    run_every_routine();
}

static void a_lowered_limit_holds_from_the_next_call(void) {
    expect_problem(plain_problem(BLASMUX_GEMM, BLASMUX_D, 200, 200, 20), "named");
    assert_true(testdevice()->counters().live_bytes > 64 << 10);
    assert_int_equal(blasmux_set("device_memory", "64K"), BLASMUX_OK);
    expect_gemm("named");
    assert_true(testdevice()->counters().live_bytes <= 64 << 10);
}

/* The inputs are zero pages, which cost nothing. */
static void multiply_zeros(int m, int n, int k) {
    double *a = calloc((size_t)m * k, sizeof *a), *b = calloc((size_t)k * n, sizeof *b);
    double *c = calloc((size_t)m * n, sizeof *c), *last = &c[(size_t)m * n - 1];
    *last = 1;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, m, b, k, 2, c, m);
    assert_string_equal(last_reason(), "named");
    assert_true(*last == 2);
    free(a);
    free(b);
    free(c);
}

static void pinned_memory_stays_within_128_mebibytes(void) {
    multiply_zeros(4, 4, 4);
    multiply_zeros(IS_SANITIZED ? 1500 : 4500, 4000, 1);
    assert_in_range(testdevice()->counters().pinned_bytes, 1, 128 << 20);
}

static void at_most_2_gibibytes_are_kept_between_calls(void) {
    multiply_zeros(17000, 17000, 1);
    assert_in_range(testdevice()->counters().live_bytes, 0, 2LL << 30);
}

static void keep_one_processor(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
}

static int processors(void) {
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    return CPU_COUNT(&allowed);
}

/* The calling thread is one of those that copy. */
static void copy_threads_stay_within_the_settings(void) {
    multiply_zeros(1500, 1500, 1);
    int copiers = observe_workers().count + 1;
    assert_true(copiers <= expected("MOST_THREADS") && copiers <= processors());
}

static void copy_threads_stay_within_the_affinity(void) {
    keep_one_processor();
    multiply_zeros(1500, 1500, 1);
    assert_int_equal(observe_workers().count, 0);
}

/* Asleep means that none is running, and that none has woken since the last look. */
static void idle_copy_threads_sleep(void) {
    multiply_zeros(1500, 1500, 1);
    struct workers earlier, workers = observe_workers();
    assert_true(workers.count > 0 || processors() == 1);
    int looks = 0;
    do {
        assert_true(++looks < 100);
        usleep(100000);
        earlier = workers;
        workers = observe_workers();
    } while (earlier.awake || workers.awake || workers.wake_ups != earlier.wake_ups);
}

int main(int count, char **arguments) {
    const struct scenario scenarios[] = {
        {SCENARIO(device_memory_stays_within_its_limit),
         WORDS("BLASMUX_DEVICE_MEMORY=64K", "MOST_BYTES=65536")},
        {SCENARIO(device_memory_stays_within_its_limit),
         WORDS("BLASMUX_DEVICE_MEMORY=200K", "MOST_BYTES=204800", "TESTDEVICE_DELAYS=1")},
        {SCENARIO(device_memory_stays_within_its_limit),
         WORDS("TESTDEVICE_MEMORY=300000", "MOST_BYTES=150000")},
        {SCENARIO(buffers_and_triangles_stay_within_what_the_device_takes),
         WORDS("TESTDEVICE_LARGEST_BUFFER=100000", "TESTDEVICE_LARGEST_SOLVE=8")},
        {SCENARIO(a_lowered_limit_holds_from_the_next_call)},
        {SCENARIO(pinned_memory_stays_within_128_mebibytes)},
        {SCENARIO(at_most_2_gibibytes_are_kept_between_calls), .only_by_name = true},
        {SCENARIO(copy_threads_stay_within_the_settings),
         WORDS("BLASMUX_THREADS=1", "OPENBLAS_NUM_THREADS", "MOST_THREADS=1")},
        {SCENARIO(copy_threads_stay_within_the_settings),
         WORDS("OPENBLAS_NUM_THREADS=1", "MOST_THREADS=1")},
        {SCENARIO(copy_threads_stay_within_the_settings),
         WORDS("OPENBLAS_NUM_THREADS=2", "MOST_THREADS=2")},
        {SCENARIO(copy_threads_stay_within_the_affinity),
         WORDS("BLASMUX_THREADS=8", "OPENBLAS_NUM_THREADS")},
        {SCENARIO(idle_copy_threads_sleep), WORDS("OPENBLAS_NUM_THREADS=2")},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
