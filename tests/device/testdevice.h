/* The test device: an asynchronous "GPU" in host memory, with a thread for each queue. It aborts
 * with a message when the core breaks a rule of <blasmux/backend.h>.
 *
 * It serves buffers too. Their native handles are opaque, and it has no kernel language.
 *
 * These variables shape the whole stack, in the probing child too. Sizes are plain bytes.
 *
 *   TESTDEVICE_COUNT           how many devices there are (1)
 *   TESTDEVICE_KIND            a blasmux_device_kind (0, a GPU)
 *   TESTDEVICE_MEMORY          of each device (1 GiB)
 *   TESTDEVICE_LARGEST_BUFFER  (all the memory)
 *   TESTDEVICE_LARGEST_SOLVE   the largest triangle that trsm takes (any)
 *   TESTDEVICE_NO_DOUBLE=1     single precision only
 *   TESTDEVICE_WRONG_GEMM=1    gemm is off by one part in eight
 *   TESTDEVICE_CRASH=1         loading raises SIGSEGV
 *   TESTDEVICE_HANG=1          loading never returns
 *   TESTDEVICE_LIBRARY         a library that loading must open first
 *   TESTDEVICE_INTRUDE=1       opening replaces signal handlers and the floating-point mode
 *   TESTDEVICE_BLAS            the Fortran BLAS that does the arithmetic (OpenBLAS)
 *
 * These leave stored profiles valid:
 *
 *   TESTDEVICE_DELAYS          a seed, as for `delay` below
 *   TESTDEVICE_VERSION         of the plug-in interface; using what a later one added breaks a rule
 *   TESTDEVICE_WIDE=1          it wants wide tiles, in every precision
 *   TESTDEVICE_LOAD_LOG        a file that gets a line with the process number at each load
 *
 * The controls below act on the calling process alone. To get them, dlopen the plug-in's file and
 * look up "testdevice_controls". */
#ifndef TESTDEVICE_H
#define TESTDEVICE_H

#include <stddef.h>
#include <stdint.h>

#define TESTDEVICE_THREAD_NAME "testdevice"
#define TESTDEVICE_FAILURE_TEXT "planned failure"

enum testdevice_failure {
    TESTDEVICE_REFUSES,   /* the operation fails at once, and work already queued carries on */
    TESTDEVICE_DROPS,     /* the device is lost as the operation runs; only waiting shows it */
    TESTDEVICE_SCRIBBLES, /* likewise, but later work writes garbage in place of its output */
    TESTDEVICE_EXHAUSTED, /* the operation returns BLASMUX_NO_MEMORY, once */
    TESTDEVICE_FAILURE_COUNT
};

struct testdevice_counters {
    int64_t loads;
    int64_t opened;     /* the index of the device last opened, or -1 */
    int64_t operations; /* all that return a status, but for loads and queries of unfinished work */
    int64_t computes;
    int64_t bytes_up, bytes_down;
    int64_t direct_bytes_up, direct_bytes_down; /* the host side was not from allocate_pinned */
    int64_t live_bytes, peak_bytes, pinned_bytes;
    int64_t objects;          /* allocations, queues and events now alive */
    int64_t queued;           /* work that has not finished */
    int64_t errors;           /* statuses other than BLASMUX_OK that the core has been given */
    const char *failure_site; /* the operation at which the planned failure struck, or NULL */
};

struct testdevice_controls {
    /* Plans one failure at the nth operation from now, counting from 1. */
    void (*fail_at)(int64_t nth, enum testdevice_failure failure);
    /* Allocations fail beyond this total, as if another program held the rest of the memory. */
    void (*cap_memory)(int64_t bytes);
    /* Makes queues pause at random, so that a missing wait gives a wrong result. 0 stops that. */
    void (*delay)(unsigned seed);
    void (*pin)(const void *host, size_t bytes);
    /* Destroys all memory, queues and events, as cudaDeviceReset does. Not during a call. */
    void (*reset)(void);
    /* Stops queues at their next `compute`, waits until one has stopped, and lets them go on. */
    void (*hold)(void);
    void (*wait_until_held)(void);
    void (*let_go)(void);
    struct testdevice_counters (*counters)(void);
};

#endif
