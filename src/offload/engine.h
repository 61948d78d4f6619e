/* What the offload engine keeps for a device between calls. One call uses it at a time. */
#ifndef OFFLOAD_ENGINE_H
#define OFFLOAD_ENGINE_H

#include "device/device.h"
#include "offload/staging.h"

#include <fenv.h>

/* Everything here is lost when the program resets the device. */
struct resources {
    void *copy_queues[DIRECTIONS], *lanes[LANES];
    void *slot_events[DIRECTIONS][SLOTS], *job_events[MAX_JOBS];
    void *pinned;
    void *workspace;
    size_t workspace_bytes;
};

struct engine {
    struct staging staging;
    struct device *device;
    struct resources own;
    int resets;
    pthread_mutex_t lock;
    int caller_cancel_state;
    fenv_t caller_floating_point;
};

/* Waits for the device's engine and readies it. Call the second only if the first succeeded. */
blasmux_status engine_acquire(struct device *device, struct engine **engine);
void engine_release(struct engine *engine);

/* The same, for a thread that has already entered the device. */
blasmux_status engine_lock(struct device *device, struct engine **engine);
void engine_unlock(struct engine *engine);

/* For such a thread too: frees the workspace that is kept between calls. False if there was none.
 */
bool engine_make_room(struct device *device);

/* The largest workspace that a device may have, and that it may keep between calls. */
size_t workspace_limit(const blasmux_device_info *info,
                       const blasmux_device_operations *operations);
size_t workspace_kept(const blasmux_device_operations *operations);

/* Makes the workspace at least `bytes` large, and at most `limit`. */
blasmux_status engine_reserve(struct engine *engine, size_t bytes, size_t limit);
void engine_free_workspace(struct engine *engine);

/* Waits for every queue, so that nothing touches host memory any more. */
blasmux_status engine_drain(struct engine *engine);

#endif
