/* Failures other than those of the sweep: scarce memory, strict mode, levels 1 and 2, and timing.
 */
#include "device/harness/steps.h"

#include <blasmux/cblas.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void smaller_tiles_finish_on_a_crowded_device(void) {
    enum { ROOM = 300 << 10 };
    testdevice()->cap_memory(ROOM);
    for (int routine = FIRST_LEVEL_3; routine <= LAST_LEVEL_3; routine++)
        expect_problem(plain_problem(routine, BLASMUX_Z, 150, 140, 70), "named");
    assert_true(testdevice()->counters().errors > 0);
}

static void a_full_device_is_used_again_once_it_has_room(void) {
    testdevice()->cap_memory(0);
    for (int routine = FIRST_LEVEL_3; routine <= LAST_LEVEL_3; routine++)
        expect_problem(plain_problem(routine, usual_precision(routine), 30, 20, 10), "no-memory");
    testdevice()->cap_memory(INT64_MAX);
    expect_gemm("named");
}

static void strict_mode_ends_the_program_at_a_failure(void) {
    expect_gemm("named");
    testdevice()->fail_at(5, (enum testdevice_failure)expected("FAILURE"));
    problem_passes(small_gemm(2));
}

static void strict_mode_ends_the_program_at_a_failure_to_open(void) {
    testdevice()->fail_at(1, TESTDEVICE_REFUSES);
    problem_passes(small_gemm(2));
}

static void strict_mode_ends_the_program_on_a_full_device(void) {
    testdevice()->cap_memory(0);
    problem_passes(small_gemm(2));
}

static void run_low_levels(void) {
    const double a[] = {1, 2, 3, 4}, x[] = {1, 0, -1};
    double y[] = {10, 20};
    cblas_daxpy(2, 2, x, 2, y, 1);
    assert_true(y[0] == 12 && y[1] == 18);
    cblas_dgemv(CblasColMajor, CblasNoTrans, 2, 2, 1, a, 2, x, 2, 2, y, -1);
    assert_true(y[0] == 22 && y[1] == 34);
    assert_true(cblas_ddot(2, x, 2, y, 1) == -12);
}

static void low_levels_survive_one_failure(void) {
    run_low_levels();
    assert_string_equal(last_reason(), "named");
    int64_t before = testdevice()->counters().operations;
    run_low_levels();
    int64_t operations = testdevice()->counters().operations - before;
    testdevice()->fail_at(1 + expected("NTH") % operations,
                          (enum testdevice_failure)expected("FAILURE"));
    run_low_levels();
    run_low_levels();
    assert_string_equal(last_reason(),
                        expected("FAILURE") == TESTDEVICE_EXHAUSTED ? "named" : "failed");
    exit(expected("NTH") + 1 < operations ? EXIT_SUCCESS : EXIT_SKIPPED);
}

static void low_levels_are_right_whichever_operation_fails(void) {
    bool is_last = false;
    for (int i = 0; !is_last; i += IS_SANITIZED ? 7 : 1) {
        char nth[BLASMUX_NAME_SIZE], failure[BLASMUX_NAME_SIZE];
        snprintf(nth, sizeof nth, "NTH=%d", i / TESTDEVICE_FAILURE_COUNT);
        snprintf(failure, sizeof failure, "FAILURE=%d", i % TESTDEVICE_FAILURE_COUNT);
        struct child child = run_self("low_levels_survive_one_failure", WORDS(nth, failure));
        is_last = child.status == EXIT_SKIPPED;
        bool is_fatal = i % TESTDEVICE_FAILURE_COUNT != TESTDEVICE_EXHAUSTED;
        expect_ending(child, is_last ? EXIT_SKIPPED : 0, is_fatal ? TESTDEVICE_FAILURE_TEXT : NULL);
    }
}

static void *call_repeatedly(void *context) {
    for (int i = 0; i < 20; i++)
        assert_true(problem_passes(problem_draw_any(*(uint64_t *)context * 100 + i, 20)));
    return NULL;
}

static void a_failure_among_many_threads_prints_one_line(void) {
    uint64_t seeds[] = {1, 2, 3, 4, 5, 6};
    pthread_t threads[LENGTH(seeds)];
    testdevice()->fail_at(400, TESTDEVICE_SCRIBBLES);
    for (int i = 0; i < LENGTH(seeds); i++)
        threads[i] = start(call_repeatedly, &seeds[i]);
    for (int i = 0; i < LENGTH(seeds); i++)
        join(threads[i]);
    expect_gemm("failed");
}

/* Tiles this large go through the copy threads, and through the pinned ring more than once. */
static void a_large_call_is_right_when_the_device_is_lost_midway(void) {
    struct problem problem = plain_problem(BLASMUX_GEMM, BLASMUX_D, 1100, 700, 2);
    problem_create(&problem);
    problem_run(&problem);
    int64_t before = testdevice()->counters().operations;
    problem_run(&problem);
    testdevice()->fail_at((testdevice()->counters().operations - before) * 2 / 3,
                          TESTDEVICE_SCRIBBLES);
    problem_reset(&problem);
    problem_run(&problem);
    assert_string_equal(last_reason(), "failed");
    assert_true(problem_is_right(&problem));
}

static void every_repeat_gives_the_same_bits_however_the_queues_lag(void) {
    for (int routine = FIRST_LEVEL_3; routine <= LAST_LEVEL_3; routine++) {
        struct problem problem = plain_problem(routine, BLASMUX_Z, 45, 41, 70);
        problem_create(&problem);
        const struct matrix *output = &problem.output;
        size_t bytes = (char *)matrix_address(output, output->rows, output->columns - 1) -
                       (char *)output->data;
        char *first = malloc(bytes);
        for (unsigned seed = 0; seed <= 4; seed++) {
            testdevice()->delay(seed);
            problem_reset(&problem);
            problem_run(&problem);
            assert_string_equal(last_reason(), "named");
            if (seed == 0)
                memcpy(first, output->data, bytes);
            assert_true(memcmp(first, output->data, bytes) == 0);
        }
        assert_true(problem_is_right(&problem));
        free(first);
        problem_destroy(&problem);
    }
}

#define STRICT(...) WORDS("BLASMUX_STRICT=1", __VA_ARGS__)

int main(int count, char **arguments) {
    const struct scenario scenarios[] = {
        {SCENARIO(smaller_tiles_finish_on_a_crowded_device)},
        {SCENARIO(smaller_tiles_finish_on_a_crowded_device), STRICT(NULL)},
        {SCENARIO(a_full_device_is_used_again_once_it_has_room)},
        {SCENARIO(strict_mode_ends_the_program_at_a_failure), STRICT("FAILURE=0"),
         TESTDEVICE_FAILURE_TEXT, 1},
        {SCENARIO(strict_mode_ends_the_program_at_a_failure), STRICT("FAILURE=1"),
         TESTDEVICE_FAILURE_TEXT, 1},
        {SCENARIO(strict_mode_ends_the_program_at_a_failure_to_open), STRICT(NULL),
         TESTDEVICE_FAILURE_TEXT, 1},
        {SCENARIO(strict_mode_ends_the_program_on_a_full_device), STRICT(NULL), "no memory", 1},
        {SCENARIO(low_levels_survive_one_failure), .only_by_name = true},
        {SCENARIO(low_levels_are_right_whichever_operation_fails)},
        {SCENARIO(a_failure_among_many_threads_prints_one_line), WORDS("BLASMUX_TILE=8"),
         TESTDEVICE_FAILURE_TEXT},
        {SCENARIO(a_large_call_is_right_when_the_device_is_lost_midway),
         WORDS("BLASMUX_TILE=512", "OPENBLAS_NUM_THREADS=1", "BLASMUX_THREADS=2"),
         TESTDEVICE_FAILURE_TEXT},
        {SCENARIO(every_repeat_gives_the_same_bits_however_the_queues_lag),
         WORDS("BLASMUX_TILE=16")},
        {SCENARIO(every_repeat_gives_the_same_bits_however_the_queues_lag),
         WORDS("BLASMUX_TILE=10", "TESTDEVICE_WIDE=1")},
        {SCENARIO(every_repeat_gives_the_same_bits_however_the_queues_lag),
         WORDS("BLASMUX_DEVICE_MEMORY=64K")},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
