/* A program that uses the CUDA runtime itself, beside the cublas back end. */
#include "device/harness/steps.h"

#include <blasmux/cblas.h>

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static void expect_success(cudaError_t error) {
    assert_string_equal(cudaGetErrorName(error), "cudaSuccess");
}

/* Found at run time, so that the program starts on a machine with no driver. */
static void *driver_function(const char *name) {
    void *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    assert_non_null(function);
    return function;
}

static CUcontext current_context(void) {
    CUcontext context = NULL;
    CUresult (*get)(CUcontext *) = driver_function("cuCtxGetCurrent");
    assert_int_equal(get(&context), CUDA_SUCCESS);
    return context;
}

static void the_hosts_device_context_and_memory_are_kept(void) {
    int count = 0, device = -1, value = 42;
    void *memory = NULL;
    expect_success(cudaGetDeviceCount(&count));
    expect_success(cudaSetDevice(count - 1));
    expect_success(cudaMalloc(&memory, sizeof value));
    expect_success(cudaMemcpy(memory, &value, sizeof value, cudaMemcpyHostToDevice));
    CUcontext context = current_context();
    expect_gemm("named");
    assert_ptr_equal(current_context(), context);
    expect_success(cudaGetLastError());
    expect_success(cudaGetDevice(&device));
    assert_int_equal(device, count - 1);
    value = 0;
    expect_success(cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost));
    assert_int_equal(value, 42);
}

static void a_context_of_the_hosts_own_stays_current(void) {
    CUresult (*initialise)(unsigned) = driver_function("cuInit");
    CUresult (*create)(CUcontext *, unsigned, CUdevice) = driver_function("cuCtxCreate_v2");
    CUcontext context = NULL;
    assert_int_equal(initialise(0), CUDA_SUCCESS);
    assert_int_equal(create(&context, 0, 0), CUDA_SUCCESS);
    expect_gemm("named");
    assert_ptr_equal(current_context(), context);
}

static void a_thread_with_no_context_is_left_with_none(void) {
    expect_gemm("named");
    assert_null(current_context());
    expect_success(cudaFree(NULL));
    expect_gemm("named");
}

static atomic_bool stream_may_go_on;

static void block_stream(void *unused) {
    (void)unused;
    while (!stream_may_go_on)
        usleep(1000);
}

static void calls_do_not_wait_for_the_hosts_default_stream(void) {
    expect_gemm("named");
    expect_success(cudaLaunchHostFunc(NULL, block_stream, NULL));
    expect_gemm("named");
    stream_may_go_on = true;
    expect_success(cudaDeviceSynchronize());
}

static void calls_stay_on_the_device_after_a_reset(void) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        expect_problem(problem_draw_any(seed, 100), "named");
        expect_success(cudaSetDevice(0));
        expect_success(cudaDeviceReset());
        /* Half the time the host has the device running again, perhaps at the old addresses. */
        void *memory = NULL, *pinned = NULL;
        if (seed % 2) {
            expect_success(cudaMalloc(&memory, 64 << 20));
            expect_success(cudaMallocHost(&pinned, 64 << 20));
        }
    }
    expect_gemm("named");
}

static void exit_is_clean_after_a_reset(void) {
    expect_gemm("named");
    expect_success(cudaSetDevice(0));
    expect_success(cudaDeviceReset());
}

enum { ORDER = 1200, ELEMENTS = ORDER * ORDER };

/* Multiplies by twice the identity, so the result is exact. */
static void check_product(double *a, double *b, double *c) {
    for (int beta = 0; beta <= 1; beta++) {
        for (int i = 0; i < ELEMENTS; i++) {
            a[i] = i;
            b[i] = i % (ORDER + 1) ? 0 : 2;
            c[i] = 1;
        }
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, ORDER, ORDER, ORDER, 1, a, ORDER, b,
                    ORDER, beta, c, ORDER);
        assert_string_equal(last_reason(), "named");
        for (int i = 0; i < ELEMENTS; i++)
            assert_true(c[i] == 2 * i + beta);
    }
}

static void operands_from_cuda_malloc_host_give_right_results(void) {
    double *all = NULL;
    expect_success(cudaMallocHost((void **)&all, sizeof *all * 3 * ELEMENTS));
    check_product(all, all + ELEMENTS, all + (size_t)2 * ELEMENTS);
    expect_success(cudaFreeHost(all));
}

/* A is registered in two parts, B only at its ends, and C as a whole. */
static void registered_and_partly_registered_operands_give_right_results(void) {
    enum { PAGE = 1 << 16, BYTES = (ELEMENTS * sizeof(double) / PAGE + 1) * PAGE };
    char *a = aligned_alloc(PAGE, BYTES), *b = aligned_alloc(PAGE, BYTES);
    char *c = aligned_alloc(PAGE, BYTES);
    const struct {
        char *start;
        size_t bytes;
    } parts[] = {
        {a, PAGE}, {a + PAGE, BYTES - PAGE}, {b, PAGE}, {b + BYTES - PAGE, PAGE}, {c, BYTES}};
    for (int i = 0; i < LENGTH(parts); i++)
        expect_success(cudaHostRegister(parts[i].start, parts[i].bytes, cudaHostRegisterDefault));
    check_product((double *)a, (double *)b, (double *)c);
    for (int i = 0; i < LENGTH(parts); i++)
        expect_success(cudaHostUnregister(parts[i].start));
    check_product((double *)a, (double *)b, (double *)c);
    free(a);
    free(b);
    free(c);
}

int main(int count, char **arguments) {
    const struct scenario scenarios[] = {
        {SCENARIO(the_hosts_device_context_and_memory_are_kept)},
        {SCENARIO(a_context_of_the_hosts_own_stays_current)},
        {SCENARIO(a_thread_with_no_context_is_left_with_none)},
        {SCENARIO(calls_do_not_wait_for_the_hosts_default_stream)},
        {SCENARIO(calls_stay_on_the_device_after_a_reset), WORDS("BLASMUX_DEVICE=0")},
        {SCENARIO(exit_is_clean_after_a_reset), WORDS("BLASMUX_DEVICE=0")},
        {SCENARIO(operands_from_cuda_malloc_host_give_right_results)},
        {SCENARIO(registered_and_partly_registered_operands_give_right_results)},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
