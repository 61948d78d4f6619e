/* Fork and exit. */
#include "any_device.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void a_child_forked_before_the_first_call_uses_the_cpu(void) {
    expect_child_on_cpu();
    expect_gemm("named");
}

void a_child_forked_after_a_call_uses_the_cpu(void) {
    expect_gemm("named");
    expect_child_on_cpu();
    expect_gemm("named");
}

static atomic_int calls;
static atomic_bool should_stop;
static pthread_t offloader;

static void *offload_until_stopped(void *unused) {
    for (; !should_stop; calls++) {
        assert_true(problem_passes(small_gemm(calls)));
        if (strcmp(last_reason(), "exiting") == 0)
            break;
        assert_string_equal(last_reason(), "named");
    }
    return unused;
}

static void start_offloading(void) {
    offloader = start(offload_until_stopped, NULL);
    while (calls < 3)
        usleep(1000);
}

void children_forked_while_another_thread_offloads_use_the_cpu(void) {
    start_offloading();
    for (int i = 0; i < 20; i++)
        expect_child_on_cpu();
    should_stop = true;
    join(offloader);
    expect_gemm("named");
}

static void call_before_the_device_closes(void) {
    expect_gemm("named");
}

static void call_after_the_device_closes(void) {
    expect_gemm("exiting");
}

void exit_handlers_get_right_results(void) {
    atexit(call_after_the_device_closes);
    expect_gemm("named");
    atexit(call_before_the_device_closes);
}

/* Runs after the vendor's exit handlers, and before OpenBLAS's, which no thread may be inside. */
static void join_offloader(void) {
    join(offloader);
}

void exit_is_safe_while_another_thread_offloads(void) {
    atexit(join_offloader);
    start_offloading();
    exit(EXIT_SUCCESS);
}
