/* The settings, from the environment and from blasmux_set. Each may change at any moment. */
#ifndef REGISTRY_SETTINGS_H
#define REGISTRY_SETTINGS_H

#include "platform/compiler.h"

#include <blasmux.h>

#include <stdatomic.h>

enum { LOG_CALLS = 1, LOG_SUMMARY = 2 };

/* A choice of back end is one of these, or a back end's number plus FIRST_NAMED. */
enum { UNSET, AUTOMATIC, FIRST_NAMED };

/* Zero means the default throughout. */
struct settings {
    _Atomic int64_t backend;
    _Atomic int64_t strict;
    _Atomic int64_t native_math;
    _Atomic int64_t log;
    _Atomic int64_t device_from_one;
    _Atomic int64_t threads;
    _Atomic int64_t device_memory;
    _Atomic int64_t tile;
    _Atomic int64_t probe_timeout;
    _Atomic int64_t local_rank; /* under MPI or Slurm */
    atomic_int detours;         /* why small calls cannot take the short cut; 0 if they can */
};

extern INTERNAL struct settings settings;
extern INTERNAL FAST_THREAD_LOCAL int thread_backend;

ALWAYS_INLINE bool short_cut_is_open(void) {
    return !(atomic_load_explicit(&settings.detours, memory_order_acquire) | thread_backend);
}

/* The number of the back end named for this thread, or -1 for automatic selection. */
static inline int named_backend(void) {
    int choice = thread_backend != UNSET ? thread_backend : (int)settings.backend;
    return choice >= FIRST_NAMED ? choice - FIRST_NAMED : -1;
}

/* Reads the environment, once the plug-ins have registered. A bad value gets one message. */
void settings_read_environment(void);

/* The number of the back end that a user has typed, or -1 for "auto". */
blasmux_status settings_find_backend(const char *name, int *number);

/* Fails if BLASMUX_STRICT is set and the environment names a back end that is not here. */
blasmux_status require_named_backend(void);

/* BLASMUX_CPU_LIBRARY, or NULL. The second also refuses all later changes. */
const char *settings_cpu_library(void);
const char *settings_fix_cpu_library(void);

/* Called once the CPU library is ready. */
void settings_allow_short_cut(void);

#endif
