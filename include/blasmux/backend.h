/* The plug-in interface. A back end is a shared module that exports blasmux_backend_entry and links
 * to nothing of blasmux. It binds one vendor library: it never validates, tiles or chooses.
 *
 * The core loads every plug-in when it is itself loaded, so a plug-in links no vendor library and
 * has no constructor of any cost. It opens the vendor library in `load`, and never closes it. */
#ifndef BLASMUX_BACKEND_H
#define BLASMUX_BACKEND_H

#include <blasmux.h>
#include <blasmux/routines.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A new version only adds to the ends of the tables, so older plug-ins go on working. One built for
 * a later version is left out, and `blasmux info` says so. */
#define BLASMUX_BACKEND_VERSION 2

/* ---- One BLAS call --------------------------------------------------------------------------- */

typedef enum blasmux_precision { BLASMUX_S, BLASMUX_D, BLASMUX_C, BLASMUX_Z } blasmux_precision;

static inline bool blasmux_is_complex(blasmux_precision precision) {
    return precision >= BLASMUX_C;
}

static inline bool blasmux_is_double(blasmux_precision precision) {
    return precision == BLASMUX_D || precision == BLASMUX_Z;
}

static inline size_t blasmux_element_size(blasmux_precision precision) {
    return (blasmux_is_double(precision) ? sizeof(double) : sizeof(float))
           << blasmux_is_complex(precision);
}

/* Holds a scalar of any precision exactly. */
typedef struct blasmux_scalar {
    double re, im;
} blasmux_scalar;

typedef struct blasmux_operand {
    void *base;     /* in a call to a device: memory from `allocate` */
    int64_t offset; /* from base, in this operand's own elements */
    int64_t stride; /* the leading dimension or the increment */
} blasmux_operand;

/* Fields carry the names of the BLAS arguments; <blasmux/routines.h> lists those of each routine.
 * Options are upper-case letters, and unused fields are zero. A back end is only given valid,
 * column-major calls with no empty size, where alpha is not a zero that cancels a product. Real
 * routines say 'T', never 'C'. */
typedef struct blasmux_call {
    blasmux_routine routine;
    blasmux_precision precision;
    char layout; /* 'C' or 'R' */
    char side, uplo, transa, transb, diag;
    int64_t m, n, k, kl, ku;
    blasmux_scalar alpha, beta;
    blasmux_operand a, b, c, x, y;
    blasmux_operand result; /* a function's value; iamax gives an int64_t that counts from 1 */
    struct {
        int64_t count, a, b,
            c; /* gemm_batch_strided: its products, and the elements between them */
    } batch;
    /* Whether single precision may be built from narrower products, at no loss of accuracy. */
    bool allows_split_math;
} blasmux_call;

/* ---- What the core offers -------------------------------------------------------------------- */

typedef struct blasmux_host {
    /* Records the cause of a failure for this thread, and returns `status`. Every function below
     * that returns a status other than BLASMUX_OK gets it from here. */
    blasmux_status (*fail)(blasmux_status status, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    /* Opens the first of the NULL-terminated `names` that loads, privately and for good. If none
     * does, returns NULL and records the loader's words as with `fail`. */
    void *(*open_library)(const char *const *names);
    /* NULL, with the cause recorded, if the library lacks the name or gets it from blasmux. */
    void *(*symbol)(void *library, const char *name);
    /* The file that holds an address, or "". */
    const char *(*file_of)(const void *address);
    /* The cause last recorded on this thread. It may be passed to `fail`. */
    const char *(*message)(void);
} blasmux_host;

typedef struct blasmux_library {
    char file[BLASMUX_TEXT_SIZE];
    char version[BLASMUX_NAME_SIZE];
    const char *remedy;                 /* what to install or change; set when loading fails */
    char advice[BLASMUX_TEXT_SIZE / 4]; /* what would make a CPU library that loads faster */
    /* A CPU library that can take a caller's own arguments: its Fortran functions need no hidden
     * lengths, and its CBLAS functions never call the Fortran ones. */
    bool takes_any_caller;
} blasmux_library;

/* ---- A CPU back end: a Fortran BLAS with 32-bit integers ------------------------------------- */

typedef struct blasmux_cpu_operations {
    /* Opens `file`, or the back end's own choice if that is NULL. Threads may race here. */
    blasmux_status (*load)(const char *file, blasmux_library *library, void **handle);
    /* How many threads the library now uses, or 0 if it cannot say. Must be cheap. */
    int (*threads)(void);
    /* Used only in the process that measures the machine. */
    void (*set_threads)(int count);
} blasmux_cpu_operations;

/* ---- A back end for small level-3 calls on the CPU ------------------------------------------- */

/* A blasmux_call cut down to what is quick to fill in. The same promises hold, except that a real
 * routine may say 'C'. */
typedef struct blasmux_small_call {
    char side, uplo, transa, transb, diag;
    int m, n, k;
    blasmux_scalar alpha, beta;
    const void *a;
    void *b, *c;
    int64_t lda, ldb, ldc;
} blasmux_small_call;

/* Runs on any thread, cannot fail, and needs no CPU library. */
typedef void blasmux_small_kernel(const blasmux_small_call *call);

typedef struct blasmux_small_offer {
    blasmux_small_kernel *kernel;
    int limit; /* it beats the CPU library if no size is larger */
} blasmux_small_offer;

typedef blasmux_small_offer blasmux_small_table[BLASMUX_ROUTINE_COUNT][BLASMUX_Z + 1];

typedef struct blasmux_small_operations {
    /* Fills in what it offers, in a table of zeros. Called when the plug-in registers, so it must
     * take microseconds. The core uses gemm for the products of a batch. */
    blasmux_status (*load)(blasmux_library *library, blasmux_small_table offers);
    /* The largest size that every kernel can do, and is given when the back end is named. */
    int largest;
    /* From version 2, and optional. A call's volume is m n k, where n or the order of A stands in
     * for a size that the routine lacks. Returns the volume up to which a kernel beats the CPU
     * library in any shape, provided that the order of A is within the offer's limit. With this
     * function, every kernel must be able to do any call whose volume is at most that, or at most
     * `largest` cubed, and whose A has at most the order `largest`. Called after `load`. */
    int (*volume_limit)(blasmux_routine routine, blasmux_precision precision);
} blasmux_small_operations;

/* ---- A device back end ----------------------------------------------------------------------- */

/* `count` runs of `width` bytes. All distances are in bytes. */
typedef struct blasmux_copy {
    void *host;
    size_t host_pitch;
    void *memory;
    size_t offset, pitch;
    size_t width, count;
} blasmux_copy;

typedef struct blasmux_resident_operations blasmux_resident_operations;

/* Devices, queues, events and memory are the plug-in's own pointers, opaque to the core. Everything
 * from `allocate` down is called between `enter` and `leave`. Several threads may be in a device at
 * once, but never in one queue.
 *
 * BLASMUX_NO_MEMORY promises that the device still works, and the core tries smaller tiles.
 * BLASMUX_DEVICE_FAILED retires the device, as does any other failure in a plain BLAS call. */
typedef struct blasmux_device_operations {
    /* Opens the vendor libraries and lists every device, at most BLASMUX_MAX_DEVICES. Finding none
     * is a failure. May be called again, though not by two threads at once. */
    blasmux_status (*load)(blasmux_library *library, blasmux_device_info *devices, int *count);
    blasmux_status (*open)(int index, void **device);

    /* Make the device current on this thread, and put back whatever the program had. `enter` sets
     * *was_reset if the program has destroyed the device's state since the last time: the core then
     * forgets its memory, queues and events. Both are optional. */
    blasmux_status (*enter)(void *device, bool *was_reset);
    void (*leave)(void *device);

    blasmux_status (*allocate)(void *device, size_t bytes, void **memory);
    void (*release)(void *device, void *memory);
    /* Host memory that the device copies at full speed.  */
    blasmux_status (*allocate_pinned)(void *device, size_t bytes, void **host);
    /* Whether the program has already pinned this whole range. Optional. */
    bool (*is_pinned)(void *device, const void *host, size_t bytes);

    /* A queue does its work in order, and different queues overlap. Work starts without a further
     * call. */
    blasmux_status (*create_queue)(void *device, void **queue);
    /* Waits until the queue is empty. Even if it fails, nothing touches host memory afterwards. */
    blasmux_status (*finish)(void *queue);
    /* Frees the scratch memory that `compute` has kept for an empty queue. Optional. */
    void (*trim)(void *queue);

    blasmux_status (*create_event)(void *device, void **event);
    /* Points the event at all the work now in the queue. Earlier waits are not affected. */
    blasmux_status (*record)(void *queue, void *event);
    /* Holds the queue's later work until the work that the event now points at is done. */
    blasmux_status (*wait)(void *queue, void *event);
    /* Never blocks. *done promises that the work succeeded, with all that it waited for. */
    blasmux_status (*query)(void *event, bool *done);

    /* The host side may be any memory, and stays valid until the copy is done. */
    blasmux_status (*upload)(void *queue, const blasmux_copy *copy);
    blasmux_status (*download)(void *queue, const blasmux_copy *copy);

    /* Whether `compute` gives this call the value that the BLAS standard does. It looks at no
     * memory, and may be called at any time after `open`. A device that supports a level-3 routine
     * supports it, and gemm, at all sizes and options. gemmtr and batches may be
     * declined by their options. */
    bool (*supports)(void *device, const blasmux_call *call);
    /* Queues the call. With beta = 0 the old output may hold anything, NaN included. */
    blasmux_status (*compute)(void *queue, const blasmux_call *call);

    /* Whether the queue stays within `bytes` of scratch memory, whatever calls that pass this test
     * it computes. If not, the core cuts a level-3 call into smaller ones. Optional. */
    bool (*fits_scratch)(void *queue, const blasmux_call *call, size_t bytes);

    /* If not 0, the core reduces trsm to gemm and to triangles of at most this order. */
    int64_t largest_solve;
    /* Whether a level-3 routine other than gemm is faster with its triangle cut in two, and the
     * block between the halves done by gemm. Optional. */
    bool (*gains_from_halving)(void *device, const blasmux_call *call);
    /* The most scratch memory that a queue takes for split math. */
    size_t split_scratch;
    /* Whether `compute` may need as much scratch memory again as its operands take. */
    bool doubles_memory;
    /* Whether the vendor's exit handlers hang in a child that was forked in the middle of a call.
     */
    bool must_idle_for_fork;
    /* What makes stored measurements stale, besides the libraries that were loaded: environment
     * variables as "$NAME", and small files as glob patterns. NULL-terminated. Optional. */
    const char *const *depends_on;
    /* NULL if the back end serves the plain BLAS only. */
    const blasmux_resident_operations *resident;

    /* From version 2. All are optional. */

    /* Whether a level-3 call is large enough for split math, which is slow on narrow tiles. The
     * engine then makes its tiles wide. Like `supports`, it looks at no memory. */
    bool (*wants_wide_tiles)(void *device, const blasmux_call *call);
    /* Replaces `compute` for the calls that the engine has cut out of a level-3 call. It is `whole`
     * whose accuracy counts; its operands are not on the device. */
    blasmux_status (*compute_part)(void *queue, const blasmux_call *part,
                                   const blasmux_call *whole);
    /* Queues C = beta C for an m x n matrix, and uses no other field but the precision. A vector is
     * one row. With beta = 0 it stores zeros, whatever was there. Without this, calls on buffers
     * with alpha = 0 make a round trip to the CPU. */
    blasmux_status (*scale)(void *queue, const blasmux_call *call);
    /* Whether `finish` frees scratch memory beyond what a queue may keep. The engine then finishes
     * its queues after each call. In version 1, `doubles_memory` says this too. */
    bool finish_trims;
} blasmux_device_operations;

/* ---- What <blasmux/device.h> needs besides --------------------------------------------------- */

typedef struct blasmux_kernel_argument {
    const void *value; /* a scalar, or a pointer to the memory of a buffer */
    size_t size;
    bool is_memory;
} blasmux_kernel_argument;

typedef struct blasmux_launch {
    int dimensions;
    size_t groups[3], group_size[3]; /* 1 in the unused dimensions */
    int count;
    const blasmux_kernel_argument *arguments;
} blasmux_launch;

enum { BLASMUX_TIMERS = 2 };

/* All are called between `enter` and `leave`, and nothing is destroyed under queued work. A handle,
 * text or launch that the vendor refuses is BLASMUX_INVALID_ARGUMENT. */
struct blasmux_resident_operations {
    void (*release_pinned)(void *device, void *host);
    void (*destroy_event)(void *event); /* even one that a queue is still waiting for */
    void (*destroy_queue)(void *queue); /* leaves a wrapped native queue alive */

    /* Memory from `allocate` is its own native handle. This refuses a handle of the program's that
     * is not at least `bytes` of this device's memory. */
    blasmux_status (*check_memory)(void *device, void *native, size_t bytes);
    /* Never blocks, and also counts work that the program has put on the native queue. */
    blasmux_status (*is_idle)(void *queue, bool *is_idle);
    void *(*native_queue)(void *queue);
    /* If the native queue belongs elsewhere, the plug-in may change *device and *index to a device
     * for it: the same one every time, living as long as the process. */
    blasmux_status (*wrap_queue)(void **device, int *index, void *native, void **queue);

    /* Each queue has BLASMUX_TIMERS. `stop_timer` waits. If `start_timer` gives
     * BLASMUX_UNAVAILABLE, the core uses the host's clock. */
    blasmux_status (*start_timer)(void *queue, int timer);
    blasmux_status (*stop_timer)(void *queue, int timer, double *seconds);

    /* Succeeds with *kernel left NULL if the source has no text in this back end's language. */
    blasmux_status (*build_kernel)(void *device, const blasmux_kernel_source *source, void **kernel,
                                   blasmux_kernel_info *info);
    void (*destroy_kernel)(void *kernel);
    blasmux_status (*launch)(void *queue, void *kernel, const blasmux_launch *launch);
};

/* ---- Registration ---------------------------------------------------------------------------- */

typedef struct blasmux_backend {
    int version;      /* BLASMUX_BACKEND_VERSION */
    const char *name; /* lower-case letters and digits; the first plug-in to claim a name has it */
    int rank;         /* among back ends not yet measured, the lowest is tried first */
    const blasmux_cpu_operations *cpu; /* exactly one of these three */
    const blasmux_device_operations *device;
    const blasmux_small_operations *small;
} blasmux_backend;

/* The one symbol that a plug-in exports. `host` and the result last as long as the process. */
BLASMUX_API const blasmux_backend *blasmux_backend_entry(const blasmux_host *host);

#ifdef __cplusplus
}
#endif

#endif
