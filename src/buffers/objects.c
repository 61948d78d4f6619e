/* Checks objects, and keeps their use within the life of the process and of the device. */
#include "buffers/objects.h"

#include "registry/lifetime.h"
#include "report/last_call.h"
#include "report/message.h"

blasmux_status refuse_null(const char *function, const char *argument) {
    return fail(BLASMUX_INVALID_ARGUMENT, "%s: %s is NULL", function, argument);
}

blasmux_status check_object(const char *function, const char *argument, const void *object,
                            const struct device *device) {
    const struct owner *owner = object;
    if (!owner)
        return refuse_null(function, argument);
    if (owner->device != device)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: %s belongs to another device (%s device %d)",
                    function, argument, owner->device->backend->table->name, owner->device->index);
    if (owner->resets != device->resets)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: %s was lost when the program reset the device",
                    function, argument);
    return BLASMUX_OK;
}

blasmux_status begin_use(struct device *device) {
    if (is_cpu(device))
        return BLASMUX_OK;
    blasmux_reason reason;
    if (!lifetime_begin_use(&reason))
        return fail(BLASMUX_UNAVAILABLE, "%s", reason_text(reason));
    blasmux_status status = device_enter(device);
    if (status == BLASMUX_DEVICE_FAILED)
        device_retire(device);
    if (status != BLASMUX_OK)
        lifetime_end_use();
    return status;
}

blasmux_status end_use(struct device *device, blasmux_status status) {
    if (is_cpu(device))
        return status;
    if (status == BLASMUX_DEVICE_FAILED)
        device_retire(device);
    device_leave(device);
    lifetime_end_use();
    return status;
}

blasmux_status begin_queue(const char *function, blasmux_queue *queue) {
    if (!queue)
        return refuse_null(function, "queue");
    struct device *device = queue->owner.device;
    blasmux_status status = begin_use(device);
    if (status != BLASMUX_OK)
        return status;
    if ((status = check_object(function, "queue", queue, device)) != BLASMUX_OK)
        return end_use(device, status);
    if (!is_cpu(device))
        pthread_mutex_lock(&queue->lock);
    return BLASMUX_OK;
}

blasmux_status end_queue(blasmux_queue *queue, blasmux_status status) {
    struct device *device = queue->owner.device;
    if (!is_cpu(device))
        pthread_mutex_unlock(&queue->lock);
    return end_use(device, status);
}

blasmux_status finish_after(blasmux_queue *queue, blasmux_status status) {
    blasmux_status finished = queue->owner.device->operations->finish(queue->handle);
    return finished != BLASMUX_OK ? finished : status;
}

bool begin_destruction(struct owner owner) {
    struct device *device = owner.device;
    if (is_cpu(device))
        return true;
    if (begin_use(device) != BLASMUX_OK)
        return false;
    if (owner.resets != device->resets) {
        end_use(device, BLASMUX_OK);
        return false;
    }
    pthread_mutex_lock(&device->queue_list);
    for (blasmux_queue *queue = device->queues; queue; queue = queue->next) {
        pthread_mutex_lock(&queue->lock);
        if (queue->owner.resets == owner.resets &&
            device->operations->finish(queue->handle) == BLASMUX_DEVICE_FAILED)
            device_retire(device); /* so that the next call reports it */
        pthread_mutex_unlock(&queue->lock);
    }
    pthread_mutex_unlock(&device->queue_list);
    return true;
}
