/* Many threads, and small ones. */
#include "any_device.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static pthread_barrier_t all_are_ready;

static void *call_with_the_others(void *seed) {
    struct problem problem = small_gemm(*(uint64_t *)seed);
    problem_create(&problem);
    pthread_barrier_wait(&all_are_ready);
    for (int i = 0; i < 3; i++) {
        problem_reset(&problem);
        problem_run(&problem);
        assert_string_equal(last_reason(), "named");
        assert_true(problem_is_right(&problem));
    }
    problem_destroy(&problem);
    return NULL;
}

void sixty_four_threads_make_their_first_call_at_once(void) {
    enum { THREADS = 64 };
    pthread_t threads[THREADS];
    uint64_t seeds[THREADS];
    pthread_barrier_init(&all_are_ready, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        seeds[i] = i;
        threads[i] = start(call_with_the_others, &seeds[i]);
    }
    for (int i = 0; i < THREADS; i++)
        join(threads[i]);
}

void a_thread_with_a_256_kibibyte_stack_starts_the_device(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
    assert_int_equal(pthread_create(&thread, &attributes, call_once, NULL), 0);
    join(thread);
}

static atomic_int computing;

static void *compute_on(void *own_backend) {
    assert_int_equal(blasmux_set_thread_backend(own_backend), BLASMUX_OK);
    for (int i = 0; i < 100; i++) {
        blasmux_call_report report;
        assert_true(problem_passes(small_gemm(i)));
        assert_true(blasmux_last_call(&report));
        if (own_backend)
            assert_string_equal(report.backend, own_backend);
        else if (strcmp(report.backend, "openblas") != 0 && strcmp(report.backend, "small") != 0)
            assert_string_equal(report.reason_name, "named");
    }
    computing--;
    return NULL;
}

void back_ends_are_set_while_other_threads_compute(void) {
    char *device = getenv("BLASMUX_BACKEND");
    char *const own[] = {NULL, NULL, "openblas", device};
    const char *const shared[] = {"openblas", device, "auto"};
    pthread_t threads[LENGTH(own)];
    computing = LENGTH(own);
    for (int i = 0; i < LENGTH(own); i++)
        threads[i] = start(compute_on, own[i]);
    for (int turn = 0; computing > 0; turn = (turn + 1) % LENGTH(shared)) {
        assert_int_equal(blasmux_set_backend(shared[turn]), BLASMUX_OK);
        sched_yield();
    }
    for (int i = 0; i < LENGTH(own); i++)
        join(threads[i]);
    assert_int_equal(blasmux_set_backend("auto"), BLASMUX_OK);
    expect_gemm("small");
}
