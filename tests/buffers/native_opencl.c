/* A program that uses OpenCL itself, and shares handles with the clblast back end. */
#include "fixture.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static const float BEFORE[] = {1, 2, 3, 4}, AFTER[] = {1, 2, 5, 8};

/* Neither side waits, so the two must share one queue. */
static void add_between_native_copies(blasmux_queue *queue, blasmux_buffer *buffer) {
    cl_command_queue commands = blasmux_queue_native(queue);
    cl_mem memory = blasmux_buffer_native(buffer);
    float got[LENGTH(AFTER)] = {0};
    assert_int_equal(
        clEnqueueWriteBuffer(commands, memory, CL_FALSE, 0, sizeof BEFORE, BEFORE, 0, NULL, NULL),
        0);
    EXPECT_OK(blasmux_saxpy(queue, 2, 2, buffer, 0, 1, buffer, 2, 1));
    assert_int_equal(
        clEnqueueReadBuffer(commands, memory, CL_FALSE, 0, sizeof got, got, 0, NULL, NULL), 0);
    EXPECT_OK(blasmux_queue_finish(queue));
    assert_memory_equal(got, AFTER, sizeof AFTER);
}

TEST(handles_that_are_read_out_work_in_opencl) {
    blasmux_buffer *buffer = buffer_with(the_queue(), AFTER, sizeof AFTER);
    add_between_native_copies(the_queue(), buffer);
    blasmux_buffer_destroy(buffer);
}

static cl_device_id native_device(void) {
    cl_device_id device = NULL;
    assert_int_equal(clGetCommandQueueInfo(blasmux_queue_native(the_queue()), CL_QUEUE_DEVICE,
                                           sizeof(void *), &device, NULL),
                     CL_SUCCESS);
    return device;
}

TEST(a_queue_of_the_programs_own_context_gets_a_device_of_its_own) {
    cl_device_id id = native_device();
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    cl_command_queue commands = clCreateCommandQueue(context, id, 0, NULL);
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof BEFORE, NULL, NULL);
    blasmux_queue *queue = NULL, *again = NULL;
    blasmux_buffer *buffer = NULL;
    EXPECT_OK(blasmux_queue_wrap(the_device(), commands, &queue));
    EXPECT_OK(blasmux_queue_wrap(the_device(), commands, &again));
    blasmux_device *device = blasmux_queue_device(queue);
    assert_true(device != the_device() && device == blasmux_queue_device(again));
    blasmux_queue_destroy(again);

    EXPECT_REFUSAL(blasmux_buffer_wrap(the_device(), memory, sizeof BEFORE, &buffer), "native");
    EXPECT_REFUSAL(blasmux_buffer_wrap(device, memory, sizeof BEFORE + 1, &buffer), "native");
    EXPECT_OK(blasmux_buffer_wrap(device, memory, sizeof BEFORE, &buffer));
    EXPECT_REFUSAL(blasmux_sscal(the_queue(), 1, 2, buffer, 0, 1), "x");
    double seconds = 0;
    EXPECT_OK(blasmux_timer_start(queue)); /* though the queue was made without profiling */
    add_between_native_copies(queue, buffer);
    EXPECT_OK(blasmux_timer_stop(queue, &seconds));
    assert_true(seconds > 0);

    enum { STAGED = 1 << 20 };
    static char large[STAGED];
    large[0] = 1;
    large[STAGED - 1] = 2;
    blasmux_buffer *own = buffer_with(queue, large, STAGED);
    expect_contents(queue, own, large, STAGED);
    blasmux_buffer_destroy(own);
    expect_queue_to_work(queue);
    blasmux_buffer_destroy(buffer);
    blasmux_queue_destroy(queue);

    float got[LENGTH(AFTER)] = {0};
    assert_int_equal(
        clEnqueueReadBuffer(commands, memory, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL), 0);
    assert_memory_equal(got, AFTER, sizeof AFTER);
    assert_true(!clReleaseMemObject(memory) && !clReleaseCommandQueue(commands) &&
                !clReleaseContext(context));
}

TEST(a_null_or_unordered_queue_is_refused) {
    cl_device_id id = native_device();
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    cl_command_queue unordered =
        clCreateCommandQueue(context, id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    blasmux_queue *queue = NULL;
    EXPECT_REFUSAL(blasmux_queue_wrap(the_device(), NULL, &queue), "native");
    EXPECT_REFUSAL(blasmux_queue_wrap(the_device(), unordered, &queue), "native");
    if (unordered)
        clReleaseCommandQueue(unordered);
    clReleaseContext(context);
    expect_queue_to_work(the_queue());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_that_are_read_out_work_in_opencl),
        cmocka_unit_test(a_queue_of_the_programs_own_context_gets_a_device_of_its_own),
        cmocka_unit_test(a_null_or_unordered_queue_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
