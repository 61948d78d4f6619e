/* What the files of the cublas back end share. It uses the CUDA driver directly: cuBLAS carries its
 * own copy of the CUDA runtime, and works in whichever context is current. */
#ifndef BACKENDS_CUBLAS_VENDOR_H
#define BACKENDS_CUBLAS_VENDOR_H

#include <blasmux/backend.h>

#include <cublas_v2.h>
#include <cuda.h>
#include <stdatomic.h>

extern const blasmux_host *host;
extern void *driver_library, *cublas_library;

#define QUOTE(name) #name

/* A vendor function by the name and type that its header gives it, looked up once. The header's own
 * macros have turned the name into its current version (cuMemAlloc_v2) by then. */
#define VENDOR(library, name)                                                                      \
    (__extension__({                                                                               \
        static _Atomic(void *) found;                                                              \
        (__typeof__(&name))look_up(library, QUOTE(name), &found);                                  \
    }))

/* Calls a function of the driver, or of cuBLAS, and turns its result into a status. */
#define DRIVER(name, ...) driver_status(#name, VENDOR(driver_library, name)(__VA_ARGS__))
#define CUBLAS(name, ...) cublas_status(#name, VENDOR(cublas_library, name)(__VA_ARGS__))

/* A function that is missing is replaced by one that returns an error. */
void *look_up(void *library, const char *name, _Atomic(void *) *found);
blasmux_status driver_status(const char *function, CUresult result);
blasmux_status cublas_status(const char *function, cublasStatus_t result);

struct queue {
    CUstream stream;
    cublasHandle_t handle; /* made at the first call, since queues that only copy need none */
    cublasMath_t math;
    cublasPointerMode_t pointers;
};

blasmux_status cublas_load(blasmux_library *library, blasmux_device_info *devices, int *count);
bool cublas_supports(void *device, const blasmux_call *call);
blasmux_status cublas_compute(void *queue, const blasmux_call *call);

#endif
