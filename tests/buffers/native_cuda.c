/* A program that uses the CUDA runtime itself, and shares handles with the cublas back end. */
#include "fixture.h"

#include <cuda_runtime_api.h>

#define EXPECT_SUCCESS(call) assert_string_equal(cudaGetErrorName(call), "cudaSuccess")

static const float BEFORE[] = {1, 2, 3, 4}, AFTER[] = {1, 2, 5, 8};

static int use_the_same_device(void **state) {
    blasmux_device_entry entry;
    (void)state;
    return blasmux_device_describe(the_device(), &entry) != BLASMUX_OK ||
           cudaSetDevice(entry.index) != cudaSuccess;
}

static void add_between_native_copies(blasmux_queue *queue, blasmux_buffer *buffer) {
    cudaStream_t stream = blasmux_queue_native(queue);
    void *memory = blasmux_buffer_native(buffer);
    float got[LENGTH(AFTER)] = {0};
    EXPECT_SUCCESS(cudaMemcpyAsync(memory, BEFORE, sizeof BEFORE, cudaMemcpyHostToDevice, stream));
    EXPECT_OK(blasmux_saxpy(queue, 2, 2, buffer, 0, 1, buffer, 2, 1));
    EXPECT_SUCCESS(cudaMemcpyAsync(got, memory, sizeof got, cudaMemcpyDeviceToHost, stream));
    EXPECT_OK(blasmux_queue_finish(queue));
    assert_memory_equal(got, AFTER, sizeof AFTER);
}

TEST(handles_that_are_read_out_work_in_the_runtime) {
    blasmux_buffer *buffer = buffer_with(the_queue(), AFTER, sizeof AFTER);
    add_between_native_copies(the_queue(), buffer);
    blasmux_buffer_destroy(buffer);
}

static void check_wrapped(cudaStream_t stream, char *memory) {
    blasmux_queue *queue = NULL;
    blasmux_buffer *buffer = NULL;
    EXPECT_OK(blasmux_queue_wrap(the_device(), stream, &queue));
    EXPECT_OK(blasmux_buffer_wrap(the_device(), memory, sizeof BEFORE, &buffer));
    add_between_native_copies(queue, buffer);
    blasmux_buffer_destroy(buffer);
    blasmux_queue_destroy(queue);
}

TEST(the_programs_streams_and_memory_can_be_wrapped) {
    cudaStream_t stream = NULL;
    void *memories[3] = {NULL};
    EXPECT_SUCCESS(cudaStreamCreate(&stream));
    EXPECT_SUCCESS(cudaMalloc(&memories[0], 1024));
    EXPECT_SUCCESS(cudaMallocManaged(&memories[1], 1024, cudaMemAttachGlobal));
    EXPECT_SUCCESS(cudaMallocAsync(&memories[2], 1024, stream));
    EXPECT_SUCCESS(cudaStreamSynchronize(stream));
    for (int i = 0; i < LENGTH(memories); i++) {
        check_wrapped(stream, memories[i]);
        check_wrapped(NULL, (char *)memories[i] + 256);
        EXPECT_SUCCESS(cudaFree(memories[i]));
    }
    EXPECT_SUCCESS(cudaStreamDestroy(stream));
}

TEST(host_memory_and_a_misaligned_or_short_range_are_refused) {
    void *memory = NULL;
    blasmux_buffer *buffer = NULL;
    EXPECT_SUCCESS(cudaMalloc(&memory, 1024));
    EXPECT_REFUSAL(blasmux_buffer_wrap(the_device(), (void *)BEFORE, 4, &buffer), "native");
    EXPECT_REFUSAL(blasmux_buffer_wrap(the_device(), (char *)memory + 2, 4, &buffer), "native");
    EXPECT_REFUSAL(blasmux_buffer_wrap(the_device(), memory, 1025, &buffer), "native");
    EXPECT_SUCCESS(cudaFree(memory));
    expect_queue_to_work(the_queue());
}

TEST(a_reset_loses_old_objects_and_allows_new_ones) {
    blasmux_queue *old = new_queue(the_device());
    blasmux_buffer *buffer = buffer_with(old, BEFORE, sizeof BEFORE);
    expect_queue_to_work(old);
    EXPECT_SUCCESS(cudaDeviceReset());
    EXPECT_REFUSAL(blasmux_queue_finish(old), "reset");
    blasmux_queue *queue = new_queue(the_device());
    EXPECT_REFUSAL(blasmux_sscal(queue, 1, 2, buffer, 0, 1), "reset");
    blasmux_buffer_destroy(buffer);
    blasmux_queue_destroy(old);
    expect_queue_to_work(queue);
    blasmux_queue_destroy(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_that_are_read_out_work_in_the_runtime),
        cmocka_unit_test(the_programs_streams_and_memory_can_be_wrapped),
        cmocka_unit_test(host_memory_and_a_misaligned_or_short_range_are_refused),
        cmocka_unit_test(a_reset_loses_old_objects_and_allows_new_ones),
    };
    return cmocka_run_group_tests(tests, use_the_same_device, NULL);
}
