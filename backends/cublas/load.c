/* Opens the NVIDIA driver and a cuBLAS that it can run, and says what is wrong if that fails. */
#include "vendor.h"

#include <stdio.h>

void *driver_library, *cublas_library;
bool allows_cuda_13;

/* CUDA versions are 1000 * major + 10 * minor. */
enum { MAJOR = 1000, MINOR = 10, OLDEST_CUDA = 12 * MAJOR, CUDA_13 = 13 * MAJOR };

/* Neither library has a result with this number. */
enum { MISSING_FUNCTION = 9999 };

static int missing_function(void) {
    return MISSING_FUNCTION;
}

void *look_up(void *library, const char *name, _Atomic(void *) *found) {
    void *function = *found;
    if (!function)
        *found = function = host->symbol(library, name);
    return function ? function : (void *)missing_function;
}

blasmux_status driver_status(const char *function, CUresult result) {
    if (result == CUDA_SUCCESS)
        return BLASMUX_OK;
    if ((int)result == MISSING_FUNCTION)
        return BLASMUX_UNAVAILABLE;
    const char *text = NULL;
    VENDOR(driver_library, cuGetErrorString)(result, &text);
    if (result == CUDA_ERROR_STUB_LIBRARY) /* which cannot even say so */
        text = "this libcuda is the toolkit's stub, not a driver";
    return host->fail(result == CUDA_ERROR_OUT_OF_MEMORY ? BLASMUX_NO_MEMORY
                                                         : BLASMUX_DEVICE_FAILED,
                      "%s: %s (CUDA error %d)", function, text ? text : "unknown error", result);
}

blasmux_status cublas_status(const char *function, cublasStatus_t result) {
    if (result == CUBLAS_STATUS_SUCCESS)
        return BLASMUX_OK;
    if ((int)result == MISSING_FUNCTION)
        return BLASMUX_UNAVAILABLE;
    blasmux_status status =
        result == CUBLAS_STATUS_ALLOC_FAILED ? BLASMUX_NO_MEMORY : BLASMUX_DEVICE_FAILED;
    /* A refusal queues nothing, and must not cost the program the data in its buffers. */
    if (result == CUBLAS_STATUS_INVALID_VALUE || result == CUBLAS_STATUS_NOT_SUPPORTED)
        status = BLASMUX_INVALID_ARGUMENT;
    return host->fail(status, "%s: %s (cuBLAS status %d)", function,
                      VENDOR(cublas_library, cublasGetStatusString)(result), result);
}

static blasmux_status load_driver(blasmux_library *library, int *version) {
    library->remedy = "install the NVIDIA driver; in a container, also pass the GPU in";
    driver_library = host->open_library((const char *const[]){"libcuda.so.1", NULL});
    void *any_function = driver_library ? host->symbol(driver_library, "cuDriverGetVersion") : NULL;
    if (!any_function)
        return BLASMUX_UNAVAILABLE;
    const char *file = host->file_of(any_function);

    library->remedy = "install the NVIDIA driver, and keep CUDA's stubs off LD_LIBRARY_PATH";
    if (DRIVER(cuDriverGetVersion, version) != BLASMUX_OK)
        return host->fail(BLASMUX_UNAVAILABLE, "%s: %s", file, host->message());
    library->remedy = "update the NVIDIA driver to release 525 or later";
    if (*version < OLDEST_CUDA)
        return host->fail(BLASMUX_UNAVAILABLE,
                          "%s: the driver is too old: it runs CUDA %d.%d, not 12", file,
                          *version / MAJOR, *version % MAJOR / MINOR);
    library->remedy = "check that nvidia-smi lists a GPU, and that CUDA_VISIBLE_DEVICES shows it";
    if (DRIVER(cuInit, 0) != BLASMUX_OK)
        return host->fail(BLASMUX_UNAVAILABLE, "%s: %s", file, host->message());
    return BLASMUX_OK;
}

int attribute_of(CUdevice device, CUdevice_attribute attribute) {
    int value = 0;
    DRIVER(cuDeviceGetAttribute, &value, attribute, device);
    return value;
}

int compute_capability(CUdevice device) {
    return 10 * attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

/* cuBLAS 13 needs a driver of its own generation, and has no kernels for cards before Turing. */
static bool runs_cuda_13(int driver_version, int count) {
    enum { TURING = 75 };
    for (CUdevice device = 0; device < count; device++)
        if (compute_capability(device) < TURING)
            return false;
    return driver_version >= CUDA_13;
}

static blasmux_status load_cublas(blasmux_library *library, bool allows_13) {
    static const char *const NAMES[] = {"libcublas.so.13", "/usr/local/cuda/lib64/libcublas.so.13",
                                        "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so.12",
                                        NULL};
    library->remedy = allows_13 ? "install cuBLAS 12 or 13, or add its folder to LD_LIBRARY_PATH"
                                : "install cuBLAS 12; this driver or card cannot run cuBLAS 13";
    cublas_library = host->open_library(NAMES + (allows_13 ? 0 : 2));
    void *any_function =
        cublas_library ? host->symbol(cublas_library, "cublasGetStatusString") : NULL;
    if (!any_function)
        return BLASMUX_UNAVAILABLE;
    int major = 0, minor = 0, patch = 0;
    CUBLAS(cublasGetProperty, MAJOR_VERSION, &major);
    CUBLAS(cublasGetProperty, MINOR_VERSION, &minor);
    CUBLAS(cublasGetProperty, PATCH_LEVEL, &patch);
    snprintf(library->file, sizeof library->file, "%s", host->file_of(any_function));
    snprintf(library->version, sizeof library->version, "cuBLAS %d.%d.%d", major, minor, patch);
    return BLASMUX_OK;
}

static blasmux_status describe(int index, int driver_version, blasmux_device_info *info) {
    CUdevice device = 0;
    size_t memory = 0;
    blasmux_status status = DRIVER(cuDeviceGet, &device, index);
    if (status == BLASMUX_OK)
        status = DRIVER(cuDeviceGetName, info->name, sizeof info->name, device);
    if (status == BLASMUX_OK)
        status = DRIVER(cuDeviceTotalMem, &memory, device);
    snprintf(info->platform, sizeof info->platform, "NVIDIA driver for CUDA %d.%d",
             driver_version / MAJOR, driver_version % MAJOR / MINOR);
    info->kind = attribute_of(device, CU_DEVICE_ATTRIBUTE_INTEGRATED) ? BLASMUX_DEVICE_INTEGRATED
                                                                      : BLASMUX_DEVICE_GPU;
    info->has_double = true;
    info->memory = info->largest_buffer = memory;
    return status;
}

blasmux_status cublas_load(blasmux_library *library, blasmux_device_info *devices, int *count) {
    int version = 0;
    blasmux_status status = load_driver(library, &version);
    if (status == BLASMUX_OK)
        status = DRIVER(cuDeviceGetCount, count);
    if (status == BLASMUX_OK && *count == 0)
        status = host->fail(BLASMUX_UNAVAILABLE, "the NVIDIA driver lists no device");
    if (*count > BLASMUX_MAX_DEVICES)
        *count = BLASMUX_MAX_DEVICES;
    for (int i = 0; i < *count && status == BLASMUX_OK; i++)
        status = describe(i, version, &devices[i]);
    if (status == BLASMUX_OK)
        status = load_cublas(library, allows_cuda_13 = runs_cuda_13(version, *count));
    return status;
}
