/* Process safety where the test device has to stop, reset or report. */
#include "device/harness/steps.h"

#include <blasmux/cblas.h>

#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static pthread_t start_held_call(void *(*call)(void *)) {
    testdevice()->hold();
    pthread_t thread = start(call, NULL);
    testdevice()->wait_until_held();
    return thread;
}

static void a_child_forked_in_the_middle_of_a_call_uses_the_cpu(void) {
    pthread_t thread = start_held_call(call_once);
    expect_child_on_cpu();
    testdevice()->let_go();
    join(thread);
    expect_gemm("named");
}

static void *call_and_stay(void *unused) {
    call_once(unused);
    pause();
    return NULL;
}

static void a_thread_cancelled_in_the_middle_of_a_call_leaves_the_device_usable(void) {
    pthread_t thread = start_held_call(call_and_stay);
    pthread_cancel(thread);
    usleep(20000);
    testdevice()->let_go();
    join(thread);
    expect_gemm("named");
}

static void *let_go_later(void *unused) {
    usleep(100000);
    testdevice()->let_go();
    return unused;
}

static void expect_idle_device(void) {
    assert_int_equal(testdevice()->counters().queued, 0);
}

static void exit_waits_for_a_call_that_is_on_the_device(void) {
    atexit(expect_idle_device);
    start_held_call(call_and_stay);
    pthread_detach(start(let_go_later, NULL));
    exit(EXIT_SUCCESS);
}

static void calls_return_to_the_device_after_a_reset(void) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        expect_problem(problem_draw_any(seed, 40), "named");
        testdevice()->reset();
        assert_int_equal(testdevice()->counters().objects, 0);
    }
}

struct holdings {
    int64_t heap, address_space, threads, descriptors, objects, device_bytes, pinned_bytes;
};

/* A sanitizer has a heap of its own, and looks for leaks at exit. */
static struct holdings observe_holdings(void) {
    struct testdevice_counters counters = testdevice()->counters();
    return (struct holdings){IS_SANITIZED ? 0 : (int64_t)mallinfo2().uordblks,
                             IS_SANITIZED ? 0 : process_status("VmSize") << 10,
                             process_status("Threads"),
                             descriptor_count(),
                             counters.objects,
                             counters.live_bytes,
                             counters.pinned_bytes};
}

static void offload_many(int count) {
    const double a[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    for (int i = 0; i < count; i++) {
        double c[LENGTH(a)] = {i};
        int n = 1 + i % 3;
        if (i % 2)
            cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, n, 1, 1, a, 3, 2, c, 3);
        else
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, n, 1, 1, a, 3, a, 3, 2, c, 3);
        assert_true(c[0] == 2 * i + 1);
    }
}

static void nothing_grows_over_100000_offloaded_calls(void) {
    /* The allocator's caches come and go. One lost byte for each call would be more than this. */
    enum { CALLS = IS_SANITIZED ? 2000 : 100000, HEAP_SLACK = 32 << 10, MAPPING_SLACK = 1 << 20 };
    offload_many(500);
    struct holdings before = observe_holdings();
    int64_t computes = testdevice()->counters().computes;
    offload_many(CALLS);
    struct holdings after = observe_holdings();
    assert_true(testdevice()->counters().computes - computes >= CALLS);
    assert_in_range(after.heap, 0, before.heap + HEAP_SLACK);
    assert_in_range(after.address_space, 0, before.address_space + MAPPING_SLACK);
    assert_int_equal(after.threads, before.threads);
    assert_int_equal(after.descriptors, before.descriptors);
    assert_int_equal(after.objects, before.objects);
    assert_int_equal(after.device_bytes, before.device_bytes);
    assert_int_equal(after.pinned_bytes, before.pinned_bytes);
}

static void small_calls_load_no_device_and_start_no_child(void) {
    struct rusage before, after;
    getrusage(RUSAGE_CHILDREN, &before);
    for (uint64_t seed = 0; seed < 300; seed++)
        expect_problem(problem_draw_any(seed, 20), "small");
    getrusage(RUSAGE_CHILDREN, &after);
    assert_int_equal(after.ru_minflt, before.ru_minflt);
    assert_int_equal(testdevice()->counters().loads, 0);
    assert_false(has_gpu_library());
    assert_int_equal(process_status("Threads"), 1);
}

static void the_chosen_device_is_opened(void) {
    expect_gemm("named");
    assert_int_equal(testdevice()->counters().opened, expected("INDEX"));
}

static void a_device_that_does_not_exist_is_reported_once(void) {
    expect_gemm("no-device");
    expect_gemm("no-device");
    assert_int_equal(testdevice()->counters().opened, -1);
}

#define THREE_DEVICES(...)                                                                         \
    WORDS("TESTDEVICE_COUNT=3", "OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID", __VA_ARGS__)

int main(int count, char **arguments) {
    const struct scenario scenarios[] = {
        {SCENARIO(a_child_forked_in_the_middle_of_a_call_uses_the_cpu)},
        {SCENARIO(a_thread_cancelled_in_the_middle_of_a_call_leaves_the_device_usable)},
        {SCENARIO(exit_waits_for_a_call_that_is_on_the_device)},
        {SCENARIO(calls_return_to_the_device_after_a_reset), WORDS("BLASMUX_TILE=16")},
        {SCENARIO(nothing_grows_over_100000_offloaded_calls)},
        {SCENARIO(small_calls_load_no_device_and_start_no_child),
         WORDS("BLASMUX_BACKEND", "XDG_CACHE_HOME=/dev/null")},
        {SCENARIO(the_chosen_device_is_opened), THREE_DEVICES("INDEX=0")},
        {SCENARIO(the_chosen_device_is_opened), THREE_DEVICES("BLASMUX_DEVICE= 2 ", "INDEX=2")},
        {SCENARIO(the_chosen_device_is_opened),
         THREE_DEVICES("OMPI_COMM_WORLD_LOCAL_RANK=4", "INDEX=1")},
        {SCENARIO(the_chosen_device_is_opened), THREE_DEVICES("SLURM_LOCALID=5", "INDEX=2")},
        {SCENARIO(the_chosen_device_is_opened),
         THREE_DEVICES("SLURM_LOCALID=0", "OMPI_COMM_WORLD_LOCAL_RANK=2", "INDEX=2")},
        {SCENARIO(the_chosen_device_is_opened),
         THREE_DEVICES("SLURM_LOCALID=1", "BLASMUX_DEVICE=0", "INDEX=0")},
        {SCENARIO(a_device_that_does_not_exist_is_reported_once), THREE_DEVICES("BLASMUX_DEVICE=3"),
         "BLASMUX_DEVICE"},
        {SCENARIO(a_device_that_does_not_exist_is_reported_once),
         THREE_DEVICES("BLASMUX_DEVICE=3", "BLASMUX_STRICT=1"), "BLASMUX_DEVICE", 1},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
