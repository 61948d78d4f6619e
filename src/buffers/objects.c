/* Checks objects, and keeps their use within the life of the process and of the device. */
#include "buffers/objects.h"

#include "registry/lifetime.h"
#include "report/last_call.h"
#include "report/message.h"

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

static blasmux_status begin_with(blasmux_status (*enter)(struct device *), struct device *device) {
    if (is_cpu(device))
        return BLASMUX_OK;
    blasmux_reason reason;
    if (!lifetime_begin_use(&reason))
        return fail(BLASMUX_UNAVAILABLE, "%s", reason_text(reason));
    blasmux_status status = enter(device);
    if (status == BLASMUX_DEVICE_FAILED)
        device_retire(device);
    if (status != BLASMUX_OK)
        lifetime_end_use();
    return status;
}

blasmux_status begin_use(struct device *device) {
    return begin_with(device_enter, device);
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

/* A device can be retired with copies under way. Whoever hears of that may free their host memory.
 */
static blasmux_status report_failure_once_empty(struct owner owner) {
    if (begin_destruction(owner))
        end_use(owner.device, BLASMUX_OK);
    return fail(BLASMUX_DEVICE_FAILED, "%s", owner.device->failure);
}

blasmux_status begin_queue(const char *function, blasmux_queue *queue) {
    if (!queue)
        return refuse_null(function, "queue");
    struct device *device = queue->owner.device;
    blasmux_status status = begin_use(device);
    if (status != BLASMUX_OK)
        return status == BLASMUX_DEVICE_FAILED ? report_failure_once_empty(queue->owner) : status;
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
    status = end_use(device, status);
    return status == BLASMUX_DEVICE_FAILED ? report_failure_once_empty(queue->owner) : status;
}

blasmux_status finish_after(blasmux_queue *queue, blasmux_status status) {
    blasmux_status finished = queue->owner.device->operations->finish(queue->handle);
    return finished != BLASMUX_OK ? finished : status;
}

bool begin_clean_up(struct owner owner) {
    struct device *device = owner.device;
    if (begin_with(device_enter_to_clean_up, device) != BLASMUX_OK)
        return false;
    if (owner.resets != device->resets) {
        end_use(device, BLASMUX_OK);
        return false;
    }
    return true;
}

bool begin_destruction(struct owner owner) {
    struct device *device = owner.device;
    if (is_cpu(device))
        return true;
    if (!begin_clean_up(owner))
        return false;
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
