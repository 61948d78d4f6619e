/* Queues: making, wrapping, waiting and timing. */
#include "buffers/objects.h"
#include "platform/system.h"
#include "registry/lifetime.h"
#include "report/message.h"

#include <stdlib.h>

/* The public timer. The other one belongs to blasmux_kernel_profile. */
enum { PROGRAM_TIMER = 0 };

/* The CPU's queues hold no work, so they need no list, and no lock that a fork could lose. */
static void enlist(blasmux_queue *queue) {
    struct device *device = queue->owner.device;
    if (is_cpu(device))
        return;
    pthread_mutex_lock(&device->queue_list);
    queue->next = device->queues;
    device->queues = queue;
    pthread_mutex_unlock(&device->queue_list);
}

static void strike_off(blasmux_queue *queue) {
    struct device *device = queue->owner.device;
    if (is_cpu(device))
        return;
    pthread_mutex_lock(&device->queue_list);
    blasmux_queue **link = &device->queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    pthread_mutex_unlock(&device->queue_list);
}

static blasmux_status wrap(struct device *device, void *native, blasmux_queue *queue) {
    void *handle = device->handle;
    int index = device->index;
    blasmux_status status =
        device->operations->resident->wrap_queue(&handle, &index, native, &queue->handle);
    if (status != BLASMUX_OK)
        return fail(status, "blasmux_queue_wrap: native: %s", blasmux_error_message());
    if (handle != device->handle &&
        (status = device_adopt(device, handle, index, &device)) != BLASMUX_OK)
        device->operations->resident->destroy_queue(queue->handle);
    queue->owner = owned_by(device);
    return status;
}

/* `native` points to the handle to wrap, or is NULL to make a new queue. */
static blasmux_status make_queue(const char *function, struct device *device, void **native,
                                 blasmux_queue **made) {
    if (!device || !made)
        return refuse_null(function, device ? "queue" : "device");
    blasmux_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return fail(BLASMUX_NO_MEMORY, "%s: out of host memory", function);
    blasmux_status status = begin_use(device);
    if (status == BLASMUX_OK) {
        queue->owner = owned_by(device);
        status = end_use(device,
                         native ? wrap(device, *native, queue)
                                : device->operations->create_queue(device->handle, &queue->handle));
    }
    if (status != BLASMUX_OK) {
        free(queue);
        return status;
    }
    pthread_mutex_init(&queue->lock, NULL);
    enlist(queue);
    *made = queue;
    return BLASMUX_OK;
}

blasmux_status blasmux_queue_create(blasmux_device *device, blasmux_queue **queue) {
    return make_queue(__func__, device_from(device), NULL, queue);
}

blasmux_status blasmux_queue_wrap(blasmux_device *device, void *native, blasmux_queue **queue) {
    return make_queue(__func__, device_from(device), &native, queue);
}

void blasmux_queue_destroy(blasmux_queue *queue) {
    blasmux_reason reason;
    /* After a fork the list may be locked for ever, so the queue is left in it. */
    if (!queue || (!is_cpu(queue->owner.device) && !lifetime_allows_devices(&reason)))
        return;
    const blasmux_resident_operations *resident = queue->owner.device->operations->resident;
    bool is_reachable = begin_destruction(queue->owner);
    strike_off(queue);
    if (is_reachable) {
        resident->destroy_queue(queue->handle);
        end_use(queue->owner.device, BLASMUX_OK);
    }
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

blasmux_device *blasmux_queue_device(const blasmux_queue *queue) {
    return queue ? (blasmux_device *)queue->owner.device : NULL;
}

void *blasmux_queue_native(const blasmux_queue *queue) {
    if (!queue || queue->owner.resets != queue->owner.device->resets)
        return NULL;
    return queue->owner.device->operations->resident->native_queue(queue->handle);
}

blasmux_status blasmux_queue_finish(blasmux_queue *queue) {
    blasmux_status status = begin_queue(__func__, queue);
    return status == BLASMUX_OK ? end_queue(queue, finish_after(queue, BLASMUX_OK)) : status;
}

blasmux_status blasmux_queue_is_idle(blasmux_queue *queue, bool *is_idle) {
    blasmux_status status =
        is_idle ? begin_queue(__func__, queue) : refuse_null(__func__, "is_idle");
    if (status != BLASMUX_OK)
        return status;
    const struct device *device = queue->owner.device;
    return end_queue(queue, device->operations->resident->is_idle(queue->handle, is_idle));
}

blasmux_status blasmux_queue_wait_for(blasmux_queue *queue, blasmux_queue *other) {
    if (!queue)
        return refuse_null(__func__, "queue");
    struct device *device = queue->owner.device;
    blasmux_status status = check_object(__func__, "other", other, device);
    if (status != BLASMUX_OK || (status = begin_queue(__func__, other)) != BLASMUX_OK)
        return status;
    /* An event of its own, so that the two queues are never locked together. */
    void *event = NULL;
    struct owner owner = owned_by(device);
    status = end_queue(other, device_record(device, other->handle, &event));
    if (status == BLASMUX_OK && (status = begin_queue(__func__, queue)) == BLASMUX_OK)
        status = end_queue(queue, device->operations->wait(queue->handle, event));
    if (event && begin_clean_up(owner)) {
        device->operations->resident->destroy_event(event);
        end_use(device, BLASMUX_OK);
    }
    return status;
}

blasmux_status timer_start(blasmux_queue *queue, int index) {
    struct timer *timer = &queue->timers[index];
    blasmux_status status =
        queue->owner.device->operations->resident->start_timer(queue->handle, index);
    *timer = (struct timer){status == BLASMUX_OK ? ON_DEVICE : STOPPED, 0};
    if (status == BLASMUX_UNAVAILABLE && (status = finish_after(queue, BLASMUX_OK)) == BLASMUX_OK)
        *timer = (struct timer){ON_HOST, seconds_now()};
    return status;
}

blasmux_status timer_stop(blasmux_queue *queue, int index, double *seconds) {
    struct timer timer = queue->timers[index];
    queue->timers[index].state = STOPPED;
    if (timer.state == STOPPED)
        return fail(BLASMUX_INVALID_ARGUMENT,
                    "blasmux_timer_stop: the timer of queue is not running");
    if (timer.state == ON_DEVICE)
        return queue->owner.device->operations->resident->stop_timer(queue->handle, index, seconds);
    blasmux_status status = finish_after(queue, BLASMUX_OK);
    if (status == BLASMUX_OK)
        *seconds = seconds_now() - timer.started;
    return status;
}

blasmux_status blasmux_timer_start(blasmux_queue *queue) {
    blasmux_status status = begin_queue(__func__, queue);
    return status == BLASMUX_OK ? end_queue(queue, timer_start(queue, PROGRAM_TIMER)) : status;
}

blasmux_status blasmux_timer_stop(blasmux_queue *queue, double *seconds) {
    blasmux_status status =
        seconds ? begin_queue(__func__, queue) : refuse_null(__func__, "seconds");
    return status == BLASMUX_OK ? end_queue(queue, timer_stop(queue, PROGRAM_TIMER, seconds))
                                : status;
}
