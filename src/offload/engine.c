/* Creates a device's queues, pinned memory and workspace as they are needed. */
#include "offload/engine.h"

#include "registry/settings.h"
#include "report/message.h"

#include <stdlib.h>

#define KEPT_BYTES ((size_t)2 << 30)

static _Atomic(struct engine *) engines[BLASMUX_MAX_BACKENDS][BLASMUX_MAX_DEVICES];

size_t workspace_kept(const blasmux_device_operations *operations) {
    return KEPT_BYTES >> operations->doubles_memory;
}

size_t workspace_limit(const blasmux_device_info *info,
                       const blasmux_device_operations *operations) {
    uint64_t asked = (uint64_t)settings.device_memory;
    uint64_t allowed = asked ? MIN(asked, info->memory) : info->memory / 2;
    return MIN(allowed >> operations->doubles_memory, info->largest_buffer);
}

static struct engine *engine_of(struct device *device) {
    _Atomic(struct engine *) *place = &engines[device->backend->number][device->index];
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

static void unlock(struct engine *engine) {
    int cancel_state = engine->caller_cancel_state;
    fesetenv(&engine->caller_floating_point);
    pthread_mutex_unlock(&engine->lock);
    pthread_setcancelstate(cancel_state, NULL);
}

blasmux_status engine_acquire(struct device *device, struct engine **acquired) {
    struct engine *engine = *acquired = engine_of(device);
    if (!engine)
        return fail(BLASMUX_NO_MEMORY, "out of host memory");
    pthread_mutex_lock(&engine->lock);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &engine->caller_cancel_state);
    /* The caller copies beside the crew, and which thread takes a piece must not change its bits.
     */
    fegetenv(&engine->caller_floating_point);
    fesetenv(FE_DFL_ENV);

    blasmux_status status = device_enter(device);
    if (status == BLASMUX_OK && (status = create_missing(engine)) != BLASMUX_OK)
        device_leave(device);
    if (status != BLASMUX_OK)
        unlock(engine);
    return status;
}

void engine_release(struct engine *engine) {
    struct device *device = engine->device;
    if (engine->own.workspace_bytes > workspace_kept(device->operations) || device->failure)
        engine_free_workspace(engine);
    device_leave(device);
    unlock(engine);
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

blasmux_status engine_record(struct engine *engine, void *queue, void **event) {
    const struct device *device = engine->device;
    blasmux_status status =
        *event ? BLASMUX_OK : device->operations->create_event(device->handle, event);
    return status == BLASMUX_OK ? device->operations->record(queue, *event) : status;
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
