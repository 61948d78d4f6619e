/* The objects of the device interface, and the bracket around every use of one. */
#ifndef BUFFERS_OBJECTS_H
#define BUFFERS_OBJECTS_H

#include "device/device.h"
#include "report/message.h"

/* The public handle is the core's own device. */
static inline struct device *device_from(const blasmux_device *device) {
    return (struct device *)device;
}

/* What every object starts with. */
struct owner {
    struct device *device;
    int resets; /* the device's count when the object was made */
};

struct blasmux_queue {
    struct owner owner;
    pthread_mutex_t lock; /* held by any use of what follows */
    void *handle;
    struct timer {
        enum { STOPPED, ON_DEVICE, ON_HOST } state;
        double started;
    } timers[BLASMUX_TIMERS];
    blasmux_queue *next; /* of the device's queues */
};

struct blasmux_buffer {
    struct owner owner;
    void *memory;
    size_t bytes;
    bool is_wrapped;
    atomic_int holders; /* the program, and the kernels that have it as an argument */
};

static inline blasmux_status refuse_null(const char *function, const char *argument) {
    fail(BLASMUX_INVALID_ARGUMENT, "%s: %s is NULL", function, argument);
    return BLASMUX_INVALID_ARGUMENT;
}

/* Refuses an object that is NULL, of another device than `device`, or lost in a reset. */
blasmux_status check_object(const char *function, const char *argument, const void *object,
                            const struct device *device);

/* Enters a device. If that succeeds, end_use must follow: it passes the status on, and retires the
 * device if the status says that it failed. */
blasmux_status begin_use(struct device *device);
blasmux_status end_use(struct device *device, blasmux_status status);

/* The same, and checks and locks a queue. */
blasmux_status begin_queue(const char *function, blasmux_queue *queue);
blasmux_status end_queue(blasmux_queue *queue, blasmux_status status);

/* Enters an object's device, even a failed one. False if the vendor's part of the object is gone or
 * out of reach; otherwise end_use must follow. The second also waits for all the device's queues.
 */
bool begin_clean_up(struct owner owner);
bool begin_destruction(struct owner owner);

/* Ends one holder's use of a buffer, which may be NULL. The last one frees it. */
void buffer_let_go(blasmux_buffer *buffer);

static inline struct owner owned_by(struct device *device) {
    return (struct owner){device, device->resets};
}

/* Inside begin_queue. The first waits even after a failure, so that host memory can be freed. */
blasmux_status finish_after(blasmux_queue *queue, blasmux_status status);
blasmux_status timer_start(blasmux_queue *queue, int index);
blasmux_status timer_stop(blasmux_queue *queue, int index, double *seconds);

#endif
