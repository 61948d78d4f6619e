/* What only the test device can show: traffic, leaks, exhaustion, resets and failures. */
#include "fixture.h"

#include "device/harness/steps.h"

#include <blasmux/cblas.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE = 1 << 20 };

static uint64_t seed;

static struct testdevice_counters counters(void) {
    return testdevice()->counters();
}

static void ordinary_memory_is_staged_once_it_is_large(void) {
    unsigned char *host = random_bytes(&seed, LARGE);
    blasmux_buffer *buffer = buffer_with(the_queue(), host, LARGE);
    expect_contents(the_queue(), buffer, host, LARGE);
    assert_true(counters().bytes_up == LARGE && counters().direct_bytes_up == 0);
    assert_true(counters().bytes_down == LARGE && counters().direct_bytes_down == 0);
    expect_contents(the_queue(), buffer, host, 100);
    assert_int_equal(counters().direct_bytes_down, 100);
    blasmux_buffer_destroy(buffer);
    free(host);
}

static void queue_one_axpy(blasmux_queue *queue, blasmux_buffer *buffer) {
    EXPECT_OK(blasmux_saxpy(queue, 1, 1, buffer, 0, 1, buffer, 1, 1));
}

static void pinned_copies_and_waits_are_queued_while_the_caller_goes_on(void) {
    blasmux_queue *other = new_queue(the_device());
    float *host = NULL;
    EXPECT_OK(blasmux_host_allocate(the_device(), LARGE, (void **)&host));
    memset(host, 0, LARGE);
    host[0] = 1;
    blasmux_buffer *buffer = buffer_with(the_queue(), host, LARGE);
    testdevice()->hold();
    queue_one_axpy(the_queue(), buffer);
    EXPECT_OK(blasmux_queue_wait_for(other, the_queue()));
    EXPECT_OK(blasmux_download_vector(other, 1, LARGE, buffer, 0, 1, host, 1, false));
    testdevice()->wait_until_held();
    bool is_idle = true;
    EXPECT_OK(blasmux_queue_is_idle(other, &is_idle));
    assert_true(!is_idle && host[1] == 0);
    testdevice()->let_go();
    EXPECT_OK(blasmux_queue_finish(other));
    assert_true(host[1] == 1);
    assert_int_equal(counters().pinned_bytes, LARGE); /* so there is no staging ring */
    blasmux_buffer_destroy(buffer);
    blasmux_queue_destroy(other);
    EXPECT_OK(blasmux_host_free(the_device(), host));
}

static void a_zero_alpha_neither_copies_nor_waits(void) {
    const float before[] = {NAN, 1, 2, 3, INFINITY, 5}, after[] = {0, 3, 0, 9, 0, 15};
    blasmux_buffer *c = buffer_with(the_queue(), before, sizeof before);
    testdevice()->hold();
    EXPECT_OK(blasmux_saxpby(the_queue(), 3, 0, c, 1, 2, 0, c, 0, -2));
    EXPECT_OK(blasmux_sgemm(the_queue(), BLASMUX_COLUMN_MAJOR, BLASMUX_NO_TRANS, BLASMUX_NO_TRANS,
                            2, 3, 1, 0, c, 0, 2, c, 0, 1, 3, c, 0, 2));
    testdevice()->wait_until_held();
    assert_int_equal(counters().bytes_down, 0);
    testdevice()->let_go();
    expect_contents(the_queue(), c, after, sizeof after);
    blasmux_buffer_destroy(c);
}

/* A staged copy of columns of this length carries their padding too. */
static void the_plain_blas_does_not_stage_pinned_memory(void) {
    enum { ORDER = 301, COUNT = ORDER * ORDER, BYTES = sizeof(float) * 3 * COUNT };
    float *hosts[] = {malloc(BYTES), NULL};
    EXPECT_OK(blasmux_host_allocate(the_device(), BYTES, (void **)&hosts[1]));
    for (int is_pinned = 0; is_pinned < 2; is_pinned++) {
        float *a = hosts[is_pinned], *b = a + COUNT, *c = b + COUNT;
        for (int i = 0; i < 3 * COUNT; i++)
            a[i] = 1;
        int64_t before = counters().bytes_up;
        cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, ORDER, ORDER, ORDER, 1, a, ORDER, b,
                    ORDER, 0, c, ORDER);
        assert_int_equal(counters().bytes_up - before == BYTES / 3 * 2L, is_pinned);
        for (int i = 0; i < COUNT; i++)
            assert_true(c[i] == ORDER);
    }
    free(hosts[0]);
    EXPECT_OK(blasmux_host_free(the_device(), hosts[1]));
}

static void do_nothing(const int64_t size[3], void *const *arguments) {
    (void)size, (void)arguments;
}

/* One of each kind of object. */
struct belongings {
    blasmux_queue *queue;
    blasmux_buffer *buffer;
    blasmux_kernel *kernel;
    void *host;
};

static struct belongings acquire(void) {
    struct belongings own = {.queue = new_queue(the_device())};
    EXPECT_OK(blasmux_host_allocate(the_device(), LARGE, &own.host));
    own.buffer = buffer_with(own.queue, memset(own.host, 0, LARGE), LARGE);
    EXPECT_OK(blasmux_kernel_create(the_device(), &(blasmux_kernel_source){.cpu = do_nothing},
                                    &own.kernel));
    EXPECT_OK(blasmux_kernel_set_buffer(own.kernel, 0, own.buffer));
    EXPECT_OK(blasmux_timer_start(own.queue));
    EXPECT_OK(blasmux_queue_wait_for(own.queue, own.queue));
    return own;
}

static void release(struct belongings own) {
    blasmux_buffer_destroy(own.buffer);
    blasmux_queue_destroy(own.queue);
    blasmux_kernel_destroy(own.kernel);
    EXPECT_OK(blasmux_host_free(the_device(), own.host));
}

static void destroying_gives_everything_back(void) {
    release(acquire());
    assert_true(counters().objects == 0 && counters().live_bytes == 0 &&
                counters().pinned_bytes == 0);
}

static void a_full_device_frees_its_workspace_and_then_gives_a_status(void) {
    expect_problem(plain_problem(BLASMUX_GEMM, BLASMUX_S, 100, 100, 100), "named");
    int64_t kept = counters().live_bytes;
    testdevice()->cap_memory(kept + 1000);
    blasmux_buffer *first = NULL, *second = NULL;
    EXPECT_OK(blasmux_buffer_create(the_device(), kept, &first));
    EXPECT_FAILURE(blasmux_buffer_create(the_device(), kept, &second), BLASMUX_NO_MEMORY, "bytes");
    assert_null(second);
    blasmux_buffer_destroy(first);
    expect_queue_to_work(the_queue());
}

static void objects_lost_in_a_reset_are_refused_and_new_ones_work(void) {
    struct belongings old = acquire();
    EXPECT_OK(blasmux_queue_finish(old.queue));
    testdevice()->reset();
    EXPECT_REFUSAL(blasmux_queue_finish(old.queue), "reset");
    assert_true(!blasmux_buffer_native(old.buffer) && !blasmux_queue_native(old.queue));
    EXPECT_REFUSAL(blasmux_sscal(the_queue(), 1, 2, old.buffer, 0, 1), "reset");
    EXPECT_REFUSAL(blasmux_kernel_run(the_queue(), old.kernel, 1, &(int64_t){1}, NULL, true),
                   "reset");
    EXPECT_REFUSAL(blasmux_queue_wait_for(the_queue(), old.queue), "reset");
    struct belongings fresh = acquire();
    release(old);
    expect_queue_to_work(fresh.queue);
    release(fresh);
}

static void *let_go_later(void *unused) {
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    testdevice()->let_go();
    return unused;
}

static void no_copy_is_under_way_once_a_failure_is_reported(void) {
    struct belongings own = acquire();
    testdevice()->hold();
    queue_one_axpy(own.queue, own.buffer);
    EXPECT_OK(blasmux_download_vector(own.queue, 1, LARGE, own.buffer, 0, 1, own.host, 1, false));
    testdevice()->fail_at(1, TESTDEVICE_REFUSES);
    pthread_t thread = start(let_go_later, NULL);
    EXPECT_FAILURE(blasmux_saxpy(own.queue, 1, 1, own.buffer, 0, 1, own.buffer, 1, 1),
                   BLASMUX_DEVICE_FAILED, TESTDEVICE_FAILURE_TEXT);
    assert_int_equal(counters().queued, 0);
    join(thread);
    release(own);
    assert_int_equal(counters().objects, 0);
}

static void the_best_device_is_a_gpu(void) {
    assert_string_equal(backend_name(), "testdevice");
}

static void the_best_device_is_the_cpu(void) {
    assert_string_equal(backend_name(), "openblas");
    expect_queue_to_work(the_queue());
}

static void strictness_refuses_a_named_device_that_is_unusable(void) {
    EXPECT_FAILURE(blasmux_device_best(&(blasmux_device *){NULL}), BLASMUX_UNAVAILABLE,
                   "testdevice");
}

static void two_devices_of_one_back_end_keep_their_buffers_apart(void) {
    blasmux_device *second = NULL;
    blasmux_buffer *buffer = NULL;
    EXPECT_OK(blasmux_device_open(" TestDevice ", 1, &second));
    EXPECT_OK(blasmux_buffer_create(second, 4, &buffer));
    EXPECT_REFUSAL(blasmux_sscal(the_queue(), 1, 2, buffer, 0, 1), "x");
    blasmux_queue *queue = new_queue(second);
    expect_queue_to_work(queue);
    blasmux_queue_destroy(queue);
    blasmux_buffer_destroy(buffer);
}

static void doubles_take_the_round_trip(void) {
    for (int routine = BLASMUX_GEMM; routine < BLASMUX_ROUTINE_COUNT; routine++) {
        blasmux_call call =
            draw_call(&seed, &(blasmux_call){routine, BLASMUX_Z, .layout = 'R'}, 2, 6);
        assert_string_equal(expect_right(the_queue(), &seed, &call).reason_name, "declined");
    }
}

int main(int count, char **arguments) {
    const char *const *automatic =
        WORDS("BLASMUX_BACKEND", "OCL_ICD_VENDORS=/nonexistent", "CUDA_VISIBLE_DEVICES=");
    const struct scenario scenarios[] = {
        {SCENARIO(ordinary_memory_is_staged_once_it_is_large)},
        {SCENARIO(pinned_copies_and_waits_are_queued_while_the_caller_goes_on)},
        {SCENARIO(a_zero_alpha_neither_copies_nor_waits)},
        {SCENARIO(the_plain_blas_does_not_stage_pinned_memory)},
        {SCENARIO(destroying_gives_everything_back)},
        {SCENARIO(a_full_device_frees_its_workspace_and_then_gives_a_status)},
        {SCENARIO(objects_lost_in_a_reset_are_refused_and_new_ones_work)},
        {SCENARIO(no_copy_is_under_way_once_a_failure_is_reported)},
        {SCENARIO(the_best_device_is_a_gpu), automatic},
        {SCENARIO(the_best_device_is_the_cpu),
         WORDS(automatic[0], automatic[1], automatic[2], "TESTDEVICE_KIND=2")},
        {SCENARIO(the_best_device_is_the_cpu), WORDS("TESTDEVICE_WRONG_GEMM=1"), "testdevice"},
        {SCENARIO(strictness_refuses_a_named_device_that_is_unusable),
         WORDS("TESTDEVICE_WRONG_GEMM=1", "BLASMUX_STRICT=1")},
        {SCENARIO(two_devices_of_one_back_end_keep_their_buffers_apart),
         WORDS("TESTDEVICE_COUNT=2")},
        {SCENARIO(doubles_take_the_round_trip), WORDS("TESTDEVICE_NO_DOUBLE=1")},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
