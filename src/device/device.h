/* An open device: the core's side of a device back end. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "registry/registry.h"
#include "routines/routine.h"

#include <pthread.h>
#include <stdatomic.h>

/* Starts as zeros, which on Linux are also valid mutexes. */
struct device {
    const struct backend *backend;
    const blasmux_device_operations *operations;
    blasmux_device_info info;
    int index;
    void *handle;
    atomic_int resets;             /* what was created under another count is gone */
    _Atomic(const char *) failure; /* why it was retired, or NULL */
    _Atomic int64_t backlog; /* predicted nanoseconds of the calls that are on it or waiting */
    _Atomic uint64_t computed[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT];
    _Atomic(struct engine *) engine;
    pthread_mutex_t queue_list, pinned_list;
    blasmux_queue *queues; /* the program's */
    struct pinned *pinned;
    _Atomic(struct device *) next_adopted;
};

static inline bool is_cpu(const struct device *device) {
    return device->backend->table->cpu;
}

/* Loads a back end's vendor libraries into this process, and lists its devices. */
blasmux_status device_list(const struct backend *backend, blasmux_library *library,
                           blasmux_device_info devices[BLASMUX_MAX_DEVICES], int *count);

/* Opens a device for the rest of the process, or finds it open. */
blasmux_status device_open(const struct backend *backend, int index, struct device **device);

/* The device for a handle that `sibling`'s back end has made for one of the program's own queues.
 */
blasmux_status device_adopt(const struct device *sibling, void *handle, int index,
                            struct device **device);

/* NULL if it is not open. Takes no lock. */
struct device *device_if_open(const struct backend *backend, int index);

/* Bracket every use of `operations`. Call the second only if the first succeeded. */
blasmux_status device_enter(struct device *device);
void device_leave(struct device *device);

/* Like device_enter, but also enters a retired device, to wait for its work or free its objects. */
blasmux_status device_enter_to_clean_up(struct device *device);

/* Takes the device out of use, for the cause in this thread's error message, which it extends with
 * the device's name. True for the call that retired it. */
bool device_retire(struct device *device);

/* Records an event, creating it at its first use. */
blasmux_status device_record(const struct device *device, void *queue, void **event);

/* The most bytes of a device that we may take for workspace and scratch memory together. */
uint64_t device_allowance(const blasmux_device_info *info);

/* Split math takes scratch memory, so a small allowance rules it out, as BLASMUX_MATH can. */
bool allows_split_math(const blasmux_device_info *info,
                       const blasmux_device_operations *operations);

bool device_supports(const struct device *device, const blasmux_call *call);

bool device_can_scale(const struct device *device, blasmux_precision precision);

/* Whether finishing a queue is what frees the scratch memory that it may not keep. */
bool device_trims_at_finish(const struct device *device);

/* Whether the device would do the bulk of a level-3 call by split math, given wide enough tiles. */
bool device_wants_wide_tiles(const struct device *device, const blasmux_call *call);

/* Queues a supported call on device memory. `whole` is the level-3 call that it was cut out of, or
 * NULL. */
blasmux_status device_compute(struct device *device, void *queue, const blasmux_call *call,
                              const blasmux_call *whole);

#endif
