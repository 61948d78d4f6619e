/* Creates a device's queues, pinned memory and workspace as they are needed. */
#include "offload/engine.h"

#include "registry/settings.h"
#include "report/message.h"

#include <stdlib.h>

#define KEPT_BYTES ((size_t)2 << 30)

size_t workspace_kept(const blasmux_device_operations *operations) {
    return (KEPT_BYTES - LANES * operations->split_scratch) >> operations->doubles_memory;
}

size_t workspace_limit(const blasmux_device_info *info,
                       const blasmux_device_operations *operations) {
    uint64_t allowed = device_allowance(info);
    if (allows_split_math(info, operations))
        allowed -= LANES * operations->split_scratch;
    return MIN(allowed >> operations->doubles_memory, info->largest_buffer);
}

static struct engine *engine_of(struct device *device) {
    _Atomic(struct engine *) *place = &device->engine;
    struct engine *engine = *place, *none = NULL;
    if (engine || !(engine = aligned_alloc(_Alignof(struct engine), sizeof *engine)))
        return engine;
    memset(engine, 0, sizeof *engine);
    engine->device = device;
    if (!atomic_compare_exchange_strong(place, &none, engine))
        free(engine);
    return *place;
}

static blasmux_status create_missing(struct engine *engine) {
    const struct device *device = engine->device;
    struct resources *own = &engine->own;
    if (engine->resets != device->resets)
        *own = (struct resources){0};
    engine->resets = device->resets;

    blasmux_status status = BLASMUX_OK;
    for (int i = 0; i < DIRECTIONS + LANES && status == BLASMUX_OK; i++) {
        void **queue = i < DIRECTIONS ? &own->copy_queues[i] : &own->lanes[i - DIRECTIONS];
        if (!*queue)
            status = device->operations->create_queue(device->handle, queue);
    }
    if (status == BLASMUX_OK && !own->pinned)
        status = device->operations->allocate_pinned(device->handle, STAGING_BYTES, &own->pinned);
    return status;
}

static struct engine *lock(struct device *device) {
    struct engine *engine = engine_of(device);
    if (!engine)
        return NULL;
    pthread_mutex_lock(&engine->lock);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &engine->caller_cancel_state);
    /* The caller copies beside the crew, and which thread takes a piece must not change its bits.
     */
    fegetenv(&engine->caller_floating_point);
    fesetenv(FE_DFL_ENV);
    return engine;
}

void engine_unlock(struct engine *engine) {
    int cancel_state = engine->caller_cancel_state;
    fesetenv(&engine->caller_floating_point);
    pthread_mutex_unlock(&engine->lock);
    pthread_setcancelstate(cancel_state, NULL);
}

static blasmux_status take(struct device *device, bool enters, struct engine **taken) {
    struct engine *engine = *taken = lock(device);
    if (!engine)
        return fail(BLASMUX_NO_MEMORY, "out of host memory");
    blasmux_status status = enters ? device_enter(device) : BLASMUX_OK;
    if (status == BLASMUX_OK && (status = create_missing(engine)) != BLASMUX_OK && enters)
        device_leave(device);
    if (status != BLASMUX_OK)
        engine_unlock(engine);
    return status;
}

blasmux_status engine_lock(struct device *device, struct engine **engine) {
    return take(device, false, engine);
}

blasmux_status engine_acquire(struct device *device, struct engine **engine) {
    return take(device, true, engine);
}

void engine_release(struct engine *engine) {
    struct device *device = engine->device;
    if (engine->own.workspace_bytes > workspace_kept(device->operations) || device->failure)
        engine_free_workspace(engine);
    else if (device_trims_at_finish(device))
        engine_drain(engine);
    device_leave(device);
    engine_unlock(engine);
}

bool engine_make_room(struct device *device) {
    struct engine *engine = device->engine ? lock(device) : NULL;
    if (!engine)
        return false;
    bool has_room = engine->resets == device->resets && engine->own.workspace;
    if (has_room)
        engine_free_workspace(engine);
    engine_unlock(engine);
    return has_room;
}

void engine_free_workspace(struct engine *engine) {
    const struct device *device = engine->device;
    if (!engine->own.workspace)
        return;
    for (int lane = 0; lane < LANES && device->operations->trim; lane++)
        device->operations->trim(engine->own.lanes[lane]);
    device->operations->release(device->handle, engine->own.workspace);
    engine->own.workspace = NULL;
    engine->own.workspace_bytes = 0;
}

blasmux_status engine_reserve(struct engine *engine, size_t bytes, size_t limit) {
    const struct device *device = engine->device;
    struct resources *own = &engine->own;
    if (own->workspace_bytes >= bytes && own->workspace_bytes <= limit)
        return BLASMUX_OK;
    /* Doubling spares a program whose calls grow, as in a factorisation, an allocation for each. */
    bytes =
        MAX(bytes, MIN(2 * own->workspace_bytes, MIN(limit, workspace_kept(device->operations))));
    engine_free_workspace(engine);
    void *workspace = NULL;
    blasmux_status status = device->operations->allocate(device->handle, bytes, &workspace);
    if (status == BLASMUX_OK) {
        own->workspace = workspace;
        own->workspace_bytes = bytes;
    }
    return status;
}

blasmux_status engine_drain(struct engine *engine) {
    void *const queues[] = {engine->own.copy_queues[UP], engine->own.lanes[0], engine->own.lanes[1],
                            engine->own.copy_queues[DOWN]};
    _Static_assert(COUNT_OF(queues) == DIRECTIONS + LANES, "every queue is drained");
    blasmux_status status = BLASMUX_OK;
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        blasmux_status next = engine->device->operations->finish(queues[i]);
        status = next != BLASMUX_OK ? next : status;
    }
    return status;
}
