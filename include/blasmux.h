/* blasmux: settings, reasons, diagnosis and, from <blasmux/device.h>, data that stays on a device.
 * The plain BLAS is declared in <blasmux/cblas.h> and <blasmux/fortran.h>, and needs nothing here.
 *
 * Every function may be called from any thread at any time. Strings that a function returns belong
 * to the library, and last as long as the process unless their comment says otherwise. */
#ifndef BLASMUX_H
#define BLASMUX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BLASMUX_API __attribute__((visibility("default")))

enum {
    BLASMUX_MAX_BACKENDS = 16, /* further plug-ins are refused */
    BLASMUX_MAX_DEVICES = 32,  /* a back end's further devices are not listed */
    BLASMUX_NAME_SIZE = 128,
    BLASMUX_TEXT_SIZE = 1024
};

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum blasmux_status {
    BLASMUX_OK,
    BLASMUX_INVALID_ARGUMENT,
    BLASMUX_UNAVAILABLE,  /* a library, driver or device is absent or unusable */
    BLASMUX_NO_MEMORY,    /* on the host or on a device */
    BLASMUX_DEVICE_FAILED /* the device is retired for the rest of the process */
} blasmux_status;

/* The cause of this thread's latest status other than BLASMUX_OK, as a sentence. Valid until the
 * thread's next call into the library. */
BLASMUX_API const char *blasmux_error_message(void);

/* "major.minor.patch" */
BLASMUX_API const char *blasmux_version(void);

/* ---- Settings -------------------------------------------------------------------------------- */

/* Changes a setting for the whole process, as its environment variable does at start:
 * blasmux_set("BLASMUX_LOG", "calls"), or blasmux_set("log", "calls"). NULL or "" restores the
 * default. A refused value changes nothing. Calls in progress finish under the old value.
 * BLASMUX_CPU_LIBRARY is refused after the first BLAS call. BLASMUX_PLUGIN_PATH only ever adds
 * back ends. */
BLASMUX_API blasmux_status blasmux_set(const char *setting, const char *value);

/* Names the back end of the whole process, or "auto". Same as blasmux_set("backend", name). */
BLASMUX_API blasmux_status blasmux_set_backend(const char *name);

/* Names the back end of the calling thread alone, or "auto". NULL or "" follows the process again.
 */
BLASMUX_API blasmux_status blasmux_set_thread_backend(const char *name);

/* ---- Where a call ran, and why --------------------------------------------------------------- */

typedef enum blasmux_reason {
    BLASMUX_REASON_SMALL,         /* too small for any device */
    BLASMUX_REASON_LOW_LEVEL,     /* level 1 or 2: the copy would take longer than the work */
    BLASMUX_REASON_TRIVIAL,       /* an empty size or alpha = 0: no product to compute */
    BLASMUX_REASON_NAMED,         /* the back end was named */
    BLASMUX_REASON_DEVICE_FASTER, /* by prediction */
    BLASMUX_REASON_CPU_FASTER,    /* by prediction */
    BLASMUX_REASON_START_UP,      /* the savings so far do not pay for starting a device */
    BLASMUX_REASON_BUSY,          /* other threads are keeping the device occupied */
    BLASMUX_REASON_NO_DEVICE,     /* no usable device; blasmux_inspect says why */
    BLASMUX_REASON_DECLINED,      /* the device cannot do this call correctly */
    BLASMUX_REASON_NO_MEMORY,     /* the device had no room for even the smallest tiles */
    BLASMUX_REASON_FAILED,        /* the device failed, in this call or an earlier one */
    BLASMUX_REASON_FORKED,        /* GPU drivers do not survive fork */
    BLASMUX_REASON_EXITING,       /* GPU libraries are torn down at exit */
    BLASMUX_REASON_RESIDENT,      /* a call on buffers runs on their device */
    BLASMUX_REASON_COUNT
} blasmux_reason;

typedef struct blasmux_call_report {
    const char *routine; /* "dgemm" */
    const char *backend; /* the back end that finished the call */
    blasmux_reason reason;
    const char *reason_name; /* one word, as in the log: "start-up" */
    const char *reason_text; /* a phrase for people */
} blasmux_call_report;

/* Describes the calling thread's latest valid BLAS call. False if it has made none. */
BLASMUX_API bool blasmux_last_call(blasmux_call_report *report);

typedef struct blasmux_prediction {
    const char *backend;
    bool usable;          /* false: automatic selection cannot use it for this call */
    bool measured;        /* from a profile of this machine, not from built-in estimates */
    double seconds;       /* for one call, once the device runs */
    double start_seconds; /* still to be paid before the first one */
} blasmux_prediction;

typedef struct blasmux_explanation {
    int count;
    blasmux_prediction predictions[BLASMUX_MAX_BACKENDS];
    blasmux_call_report choice; /* for a program that repeats the call */
    int64_t calls_before_start; /* how many of those run on the CPU until start-up has paid */
} blasmux_explanation;

/* Predicts a level-3 call ("dgemm") on every back end, without running it. `sizes` are in the
 * routine's own order: m n k for gemm, n k for syrk, m n for trsm. The options are taken as left,
 * lower and not transposed, with beta = 0. Measures a device that has no profile yet. */
BLASMUX_API blasmux_status blasmux_explain(const char *routine, const int64_t *sizes, int count,
                                           blasmux_explanation *explanation);

/* ---- Back ends ------------------------------------------------------------------------------- */

typedef enum blasmux_device_kind {
    BLASMUX_DEVICE_GPU,
    BLASMUX_DEVICE_INTEGRATED, /* a GPU that shares the host's memory */
    BLASMUX_DEVICE_CPU         /* such as PoCL; used only when its back end is named */
} blasmux_device_kind;

typedef struct blasmux_device_info {
    char name[BLASMUX_NAME_SIZE];
    char platform[BLASMUX_NAME_SIZE]; /* the OpenCL platform or the driver, with its version */
    blasmux_device_kind kind;
    bool has_double;
    uint64_t memory;         /* bytes */
    uint64_t largest_buffer; /* bytes */
} blasmux_device_info;

typedef struct blasmux_backend_info {
    const char *name;
    bool is_cpu;
    bool usable;
    char library[BLASMUX_TEXT_SIZE]; /* the vendor library's file */
    char version[BLASMUX_NAME_SIZE];
    char problem[BLASMUX_TEXT_SIZE]; /* why it is unusable, in the loader's or the driver's words */
    char remedy[BLASMUX_TEXT_SIZE];  /* for the problem; or else what would make it faster, or "" */
    char profile[BLASMUX_TEXT_SIZE]; /* the stored measurements of `device`, or "" */
    bool is_small;                   /* a CPU back end that takes only small level-3 calls */
    int threads;                     /* of a CPU back end; 0 if its library does not say */
    int device_count;
    int device; /* the one that naming this back end selects, or -1 */
    blasmux_device_info devices[BLASMUX_MAX_DEVICES];
} blasmux_backend_info;

/* The registered back ends are numbered from 0. */
BLASMUX_API int blasmux_backend_count(void);

/* NULL if there is no such back end. */
BLASMUX_API const char *blasmux_backend_name(int backend);

/* Tries a back end in a child process, so that a crash or a hang becomes a `problem` and no GPU
 * library enters the caller. An unusable back end is still BLASMUX_OK. */
BLASMUX_API blasmux_status blasmux_inspect(int backend, blasmux_backend_info *info);

/* Why each plug-in file that could not register was left out, one to a line; "" if there is none.
 */
BLASMUX_API const char *blasmux_plugin_problems(void);

typedef void blasmux_progress(double fraction_done, void *context);

/* Measures a back end's selected device thoroughly, in a child process, and stores the profile.
 * `progress` may be NULL. Fails if the profile cannot be stored. */
BLASMUX_API blasmux_status blasmux_tune(int backend, blasmux_progress *progress, void *context);

#ifdef __cplusplus
}
#endif

#include <blasmux/device.h>

#endif
