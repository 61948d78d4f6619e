/* Fails the test device at each operation in turn, in a fresh process: under a batch on host
 * memory, which must still be right, and under work on buffers, which must be right or say so. */
#include "fixture.h"
#include "host_batch.h"

#include "device/harness/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Sanitizers start slowly, so they sample the operations. */
enum { NEVER_STRUCK = 3, SANITIZED_STEP = 5 };

static uint64_t seed;

/* Four jobs, each with an old C that must be added exactly once. */
static void run_batch(int nth, enum testdevice_failure failure) {
    blasmux_call call = draw_batch(&seed, BLASMUX_S, 127, 127, 2, 13);
    call.layout = 'C', call.transa = call.transb = 'N', call.beta.re = 2;
    call.a.stride = call.c.stride = 127, call.b.stride = 2;
    call.batch.a = 254, call.batch.b = 0, call.batch.c = 127 * 127 + nth % 2;
    struct sample sample = sample_create(&seed, &call, 0), expected = sample_solved(&sample);
    expect_gemm("named");
    testdevice()->fail_at(nth, failure);
    run_host_batch(&sample.call, false);
    assert_true(samples_agree(&sample, &expected));
    if (!testdevice()->counters().failure_site)
        assert_true(testdevice()->counters().computes > 4);
    if (failure == TESTDEVICE_EXHAUSTED)
        assert_string_equal(last_reason(), "named");
    sample_destroy(&sample);
    sample_destroy(&expected);
}

enum { COUNT = 140000 };

/* A staged upload, a routine on the device, one on the CPU and a staged download. */
static blasmux_status work(blasmux_queue *queue, blasmux_buffer *buffer, float *host) {
    for (int i = 0; i < COUNT; i++)
        host[i] = 1;
    blasmux_status status = blasmux_upload_vector(queue, 4, COUNT, host, 1, buffer, 0, 1, false);
    if (status == BLASMUX_OK)
        status = blasmux_saxpy(queue, 1, 2, buffer, 0, 1, buffer, 1, 1);
    if (status == BLASMUX_OK)
        status = blasmux_sscal(queue, 2, 5, buffer, 0, 1);
    if (status == BLASMUX_OK)
        status = blasmux_download_vector(queue, 4, COUNT, buffer, 0, 1, host, 1, true);
    for (int i = 0; i < COUNT && status == BLASMUX_OK; i++)
        assert_true(host[i] == (i == 0 ? 5 : i == 1 ? 15 : 1));
    return status;
}

static void run_on_buffers(int nth, enum testdevice_failure failure) {
    static float host[COUNT];
    blasmux_queue *queue = new_queue(the_device());
    blasmux_buffer *buffer = NULL;
    EXPECT_OK(blasmux_buffer_create(the_device(), sizeof host, &buffer));
    testdevice()->fail_at(nth, failure);
    blasmux_status status = work(queue, buffer, host);
    bool has_struck = testdevice()->counters().failure_site;
    if (!has_struck) {
        EXPECT_OK(status);
        testdevice()->fail_at(INT32_MAX, failure);
    } else if (failure == TESTDEVICE_EXHAUSTED) {
        assert_true(status == BLASMUX_OK || status == BLASMUX_NO_MEMORY);
        EXPECT_OK(blasmux_queue_finish(queue));
        EXPECT_OK(work(queue, buffer, host));
    } else {
        assert_true(status == BLASMUX_OK || status == BLASMUX_DEVICE_FAILED);
        EXPECT_FAILURE(work(queue, buffer, host), BLASMUX_DEVICE_FAILED, TESTDEVICE_FAILURE_TEXT);
        assert_int_equal(testdevice()->counters().queued, 0);
        expect_gemm("failed");
    }
    blasmux_buffer_destroy(buffer);
    blasmux_queue_destroy(queue);
}

/* The child's argument is a letter for the work, a digit for the failure, and `nth`. */
static void sweep(char kind) {
    for (int failure = 0; failure < TESTDEVICE_FAILURE_COUNT; failure++) {
        int status = EXIT_SUCCESS, nth = IS_SANITIZED ? 1 + failure : 1;
        for (; status == EXIT_SUCCESS; nth += IS_SANITIZED ? SANITIZED_STEP : 1) {
            char argument[BLASMUX_NAME_SIZE];
            snprintf(argument, sizeof argument, "%c%d%d", kind, failure, nth);
            struct child child = run_self(argument, NULL);
            status = child.status;
            if (status != EXIT_SUCCESS && status != NEVER_STRUCK)
                fail_msg("'%s' gave status %d:\n%s%s", argument, status, child.output,
                         child.errors);
            child_free(&child);
        }
        assert_true(nth > 20);
    }
}

TEST(a_batch_is_right_wherever_the_device_fails) {
    sweep('b');
}

TEST(work_on_buffers_is_right_or_reports_the_failure) {
    sweep('w');
}

int main(int count, char **arguments) {
    if (count > 1) {
        begin_scenario();
        const char *trial = arguments[1];
        (trial[0] == 'b' ? run_batch : run_on_buffers)((int)strtol(trial + 2, NULL, 10),
                                                       trial[1] - '0');
        return testdevice()->counters().failure_site ? EXIT_SUCCESS : NEVER_STRUCK;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_is_right_wherever_the_device_fails),
        cmocka_unit_test(work_on_buffers_is_right_or_reports_the_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
