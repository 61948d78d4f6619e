/* What the files of the cublas back end share. It uses the CUDA driver directly: cuBLAS carries its
 * own copy of the CUDA runtime, and works in whichever context is current. */
#ifndef BACKENDS_CUBLAS_VENDOR_H
#define BACKENDS_CUBLAS_VENDOR_H

#include <blasmux/backend.h>

#include <cublas_v2.h>
#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>

extern const blasmux_host *host;
extern void *driver_library, *cublas_library;

#define QUOTE(name) #name

/* A vendor function by the name and type that its header gives it, looked up once. The header's own
 * macros have turned the name into its current version (cuMemAlloc_v2) by then. */
#define VENDOR(library, name)                                                                      \
    (__extension__({                                                                               \
        static _Atomic(void *) cached;                                                             \
        (__typeof__(&(name)))look_up(library, QUOTE(name), &cached);                               \
    }))

/* Calls a function of the driver, or of cuBLAS, and turns its result into a status. */
#define DRIVER(name, ...) driver_status(#name, VENDOR(driver_library, name)(__VA_ARGS__))
#define CUBLAS(name, ...) cublas_status(#name, VENDOR(cublas_library, name)(__VA_ARGS__))

/* A function that is missing is replaced by one that returns an error. */
void *look_up(void *library, const char *name, _Atomic(void *) *found);
blasmux_status driver_status(const char *function, CUresult result);
blasmux_status cublas_status(const char *function, cublasStatus_t result);

struct device {
    CUdevice device;
    CUcontext context;
    _Atomic unsigned long long context_id; /* changes when the program resets the device */
    pthread_mutex_t lock;                  /* for renewing the context, and for the list */
    struct pinned *pinned;
    atomic_bool has_split_kernels;
    CUfunction split_factors, end_product;
};

enum { KEPT_ENDINGS = 8 };

struct queue {
    struct device *device;
    CUstream stream;
    cublasHandle_t handle; /* made at the first call, since queues that only copy need none */
    CUevent marks[BLASMUX_TIMERS][2];
    bool is_wrapped;
    cublasMath_t math;
    cublasPointerMode_t pointers;
    char *scratch; /* of the split sgemm */
    size_t scratch_bytes;
    struct queue *recorder;
    CUgraphExec endings[KEPT_ENDINGS];
    unsigned endings_made;
};

blasmux_status out_of_memory(void);

/* load.c */
blasmux_status cublas_load(blasmux_library *library, blasmux_device_info *devices, int *count);
int attribute_of(CUdevice device, CUdevice_attribute attribute);
int compute_capability(CUdevice device); /* 90 for 9.0 */
extern bool allows_cuda_13;

/* queues.c */
blasmux_status create_queue(void *handle, void **created);
blasmux_status wrap_queue(void **handle, int *index, void *native, void **wrapped);
void destroy_queue(void *handle);
void *stream_of(void *queue);
blasmux_status finish(void *queue);
blasmux_status is_idle(void *queue, bool *done);
blasmux_status create_event(void *handle, void **event);
void destroy_event(void *event);
blasmux_status record(void *queue, void *event);
blasmux_status wait_for(void *queue, void *event);
blasmux_status query(void *event, bool *done);
blasmux_status start_timer(void *handle, int timer);
blasmux_status stop_timer(void *handle, int timer, double *seconds);
blasmux_status upload(void *queue, const blasmux_copy *copy);
blasmux_status download(void *queue, const blasmux_copy *copy);

/* kernels.c */
blasmux_status build_kernel(void *handle, const blasmux_kernel_source *source, void **built,
                            blasmux_kernel_info *info);
void destroy_kernel(void *handle);
blasmux_status launch_kernel(void *queue, void *handle, const blasmux_launch *launch);

/* split_choice.c */
enum { DEPTH_GRAIN = 64 };
/* How many real terms to sum at a time, a multiple of DEPTH_GRAIN; 0 to use the native routine.
 * `whole` is the call that this one was cut out of, or NULL. */
int split_slice(struct queue *queue, const blasmux_call *call, const blasmux_call *whole);
bool wants_wide_tiles(void *device, const blasmux_call *call);
bool gains_from_halving(void *device, const blasmux_call *call);

/* The gemm with the sizes and factors of a level-3 call, were its triangles full matrices. */
blasmux_call full_product(const blasmux_call *call);

static inline int reals_per_element(const blasmux_call *call) {
    return blasmux_is_complex(call->precision) ? 2 : 1;
}

/* split_gemm.c */
enum {
    SPLIT_TILE = 8192, /* reals on each side of the output that the scratch always has room for */
    SPLIT_SCRATCH_BYTES = 449 << 20, /* the most that a queue takes for parts and sums */
    SPLIT_WORKSPACE_BYTES = 32 << 20 /* cuBLAS's own default on Hopper */
};
void load_split_kernels(struct device *device);
blasmux_status compute_split(struct queue *queue, const blasmux_call *call, int slice);
blasmux_status reserve_scratch(struct queue *queue, size_t bytes);
void free_scratch(void *handle);

/* split_ending.c */
struct ending;
blasmux_status end_or_redo(struct queue *queue, const blasmux_call *call, struct ending *end);

/* routines.c */
cublasOperation_t operation(char transpose);
blasmux_status set_modes(struct queue *queue, cublasMath_t math, cublasPointerMode_t pointers);
blasmux_status compute_natively(struct queue *queue, const blasmux_call *call);
bool cublas_supports(void *device, const blasmux_call *call);
blasmux_status clear_runs(const struct queue *queue, CUdeviceptr first, size_t pitch, size_t width,
                          size_t count);

static inline void *pointer(blasmux_operand operand, size_t element_size) {
    return operand.base ? (char *)operand.base + (size_t)operand.offset * element_size : NULL;
}

/* compute.c */
blasmux_status cublas_scale(void *handle, const blasmux_call *call);
blasmux_status cublas_compute(void *handle, const blasmux_call *call);
blasmux_status cublas_compute_part(void *handle, const blasmux_call *part,
                                   const blasmux_call *whole);

#endif
