/* The program's own kernels, compiled by NVRTC for exactly this device. */
#include "vendor.h"

#include <limits.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 64 };

struct kernel {
    CUmodule module;
    CUfunction function;
    int count; /* of its parameters, or -1 if the driver cannot say */
    size_t sizes[BLASMUX_MAX_KERNEL_ARGUMENTS + 1];
};

static _Atomic(void *) nvrtc_library;

#define NVRTC(name, ...) VENDOR(nvrtc_library, name)(__VA_ARGS__)

static blasmux_status load_nvrtc(void) {
    static const char *const NAMES[] = {"libnvrtc.so.13", "/usr/local/cuda/lib64/libnvrtc.so.13",
                                        "libnvrtc.so.12", "/usr/local/cuda/lib64/libnvrtc.so.12",
                                        NULL};
    if (!nvrtc_library)
        nvrtc_library = host->open_library(NAMES + (allows_cuda_13 ? 0 : 2));
    return nvrtc_library
               ? BLASMUX_OK
               : host->fail(BLASMUX_UNAVAILABLE, "CUDA kernels need NVRTC: %s", host->message());
}

static blasmux_status report_log(nvrtcProgram program, nvrtcResult result) {
    size_t size = 0;
    NVRTC(nvrtcGetProgramLogSize, program, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        NVRTC(nvrtcGetProgramLog, program, log);
    host->fail(BLASMUX_INVALID_ARGUMENT, "source does not compile (%s):\n%s",
               NVRTC(nvrtcGetErrorString, result), log ? log : "");
    free(log);
    return BLASMUX_INVALID_ARGUMENT;
}

static blasmux_status compile(const struct device *device, nvrtcProgram program, const char *text) {
    char architecture[BLASMUX_NAME_SIZE], *words = strdup(text ? text : ""), *position = NULL;
    if (!words)
        return out_of_memory();
    snprintf(architecture, sizeof architecture, "-arch=sm_%d", compute_capability(device->device));
    const char *options[MOST_OPTIONS + 1] = {architecture};
    int count = !strstr(words, "-arch"); /* which --gpu-architecture contains too */
    char *word = strtok_r(words, " \t\n", &position);
    for (; word && count <= MOST_OPTIONS; word = strtok_r(NULL, " \t\n", &position))
        options[count++] = word;
    nvrtcResult result = word ? NVRTC_SUCCESS : NVRTC(nvrtcCompileProgram, program, count, options);
    bool has_too_many = word;
    free(words);
    if (has_too_many)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "source has more than %d cuda_options",
                          MOST_OPTIONS);
    return result == NVRTC_SUCCESS ? BLASMUX_OK : report_log(program, result);
}

/* Nothing that goes wrong here harms the device. */
static blasmux_status load_module(struct kernel *kernel, nvrtcProgram program, const char *name) {
    size_t size = 0;
    const char *symbol = NULL;
    if (NVRTC(nvrtcGetCUBINSize, program, &size) != NVRTC_SUCCESS || size == 0 ||
        NVRTC(nvrtcGetLoweredName, program, name, &symbol) != NVRTC_SUCCESS)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "source gives no machine code for %s", name);
    char *code = malloc(size);
    if (!code)
        return out_of_memory();
    NVRTC(nvrtcGetCUBIN, program, code);
    blasmux_status status = DRIVER(cuModuleLoadData, &kernel->module, code);
    free(code);
    if (status == BLASMUX_OK)
        status = DRIVER(cuModuleGetFunction, &kernel->function, kernel->module, symbol);
    return status == BLASMUX_DEVICE_FAILED ? BLASMUX_INVALID_ARGUMENT : status;
}

static int64_t function_attribute(const struct kernel *kernel, CUfunction_attribute attribute) {
    int value = 0;
    DRIVER(cuFuncGetAttribute, &value, attribute, kernel->function);
    return value;
}

/* Drivers tell a kernel's parameters from CUDA 12.4 on, and older headers lack the function. */
static void find_parameters(struct kernel *kernel) {
    CUresult (*describe)(CUfunction, size_t, size_t *, size_t *) =
        host->symbol(driver_library, "cuFuncGetParamInfo");
    kernel->count = describe ? 0 : -1;
    while (describe && kernel->count <= BLASMUX_MAX_KERNEL_ARGUMENTS &&
           describe(kernel->function, (size_t)kernel->count, &(size_t){0},
                    &kernel->sizes[kernel->count]) == CUDA_SUCCESS)
        kernel->count++;
}

blasmux_status build_kernel(void *handle, const blasmux_kernel_source *source, void **built,
                            blasmux_kernel_info *info) {
    const struct device *device = handle;
    if (!source->cuda)
        return BLASMUX_OK;
    if (load_nvrtc() != BLASMUX_OK) /* the C function can still stand in */
        return source->cpu ? BLASMUX_OK : BLASMUX_UNAVAILABLE;
    struct kernel *kernel = calloc(1, sizeof *kernel);
    nvrtcProgram program = NULL;
    if (!kernel ||
        NVRTC(nvrtcCreateProgram, &program, source->cuda, "cuda", 0, NULL, NULL) != NVRTC_SUCCESS) {
        free(kernel);
        return out_of_memory();
    }
    NVRTC(nvrtcAddNameExpression, program, source->name); /* so that it need not be extern "C" */
    blasmux_status status = compile(device, program, source->cuda_options);
    if (status == BLASMUX_OK)
        status = load_module(kernel, program, source->name);
    NVRTC(nvrtcDestroyProgram, &program);
    if (status != BLASMUX_OK) {
        destroy_kernel(kernel);
        return status;
    }
    find_parameters(kernel);
    *info =
        (blasmux_kernel_info){function_attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                              attribute_of(device->device, CU_DEVICE_ATTRIBUTE_WARP_SIZE),
                              function_attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)};
    *built = kernel;
    return BLASMUX_OK;
}

void destroy_kernel(void *handle) {
    struct kernel *kernel = handle;
    if (kernel->module)
        VENDOR(driver_library, cuModuleUnload)(kernel->module);
    free(kernel);
}

blasmux_status launch_kernel(void *queue, void *handle, const blasmux_launch *launch) {
    const struct kernel *kernel = handle;
    if (kernel->count >= 0 && launch->count != kernel->count)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "kernel takes %d arguments, but %d are set",
                          kernel->count, launch->count);
    void *values[BLASMUX_MAX_KERNEL_ARGUMENTS] = {NULL};
    for (int i = 0; i < launch->count; i++) {
        if (kernel->count >= 0 && launch->arguments[i].size != kernel->sizes[i])
            return host->fail(BLASMUX_INVALID_ARGUMENT,
                              "argument %d of kernel has %zu bytes, not %zu", i,
                              launch->arguments[i].size, kernel->sizes[i]);
        values[i] = (void *)launch->arguments[i].value;
    }
    const size_t *groups = launch->groups, *group = launch->group_size;
    CUresult result = CUDA_ERROR_INVALID_VALUE;
    if ((groups[0] | groups[1] | groups[2]) <= INT_MAX)
        result = VENDOR(driver_library, cuLaunchKernel)(kernel->function, groups[0], groups[1],
                                                        groups[2], group[0], group[1], group[2], 0,
                                                        stream_of(queue), values, NULL);
    if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
        return host->fail(
            BLASMUX_INVALID_ARGUMENT,
            "global_size and group_size give %zu x %zu x %zu groups of %zu x %zu x %zu, "
            "which is beyond this device",
            groups[0], groups[1], groups[2], group[0], group[1], group[2]);
    return driver_status("cuLaunchKernel", result);
}
