/* Opens and retires devices, and makes up for what a back end's trsm lacks. */
#include "device/device.h"

#include "call/split.h"
#include "platform/host_state.h"
#include "registry/lifetime.h"
#include "report/log.h"
#include "report/message.h"

#include <pthread.h>
#include <stdlib.h>

static _Atomic(struct device *) open_devices[BLASMUX_MAX_BACKENDS][BLASMUX_MAX_DEVICES];
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

blasmux_status device_list(const struct backend *backend, blasmux_library *library,
                           blasmux_device_info devices[BLASMUX_MAX_DEVICES], int *count) {
    *count = 0;
    return backend->table->device->load(library, devices, count);
}

struct device *device_if_open(const struct backend *backend, int index) {
    return open_devices[backend->number][index];
}

/* Too large for a small thread's stack. */
struct start_up {
    struct host_state host;
    blasmux_library library;
    blasmux_device_info devices[BLASMUX_MAX_DEVICES];
};

static blasmux_status start_device(struct device *device, struct start_up *start) {
    int count = 0;
    save_host_state(&start->host);
    blasmux_status status = device_list(device->backend, &start->library, start->devices, &count);
    if (status == BLASMUX_OK && device->index >= count)
        status = fail(BLASMUX_UNAVAILABLE, "device %d is gone", device->index);
    if (status == BLASMUX_OK)
        status = device->operations->open(device->index, &device->handle);
    restore_host_state(&start->host, device->operations);
    lifetime_guard_exit();
    device->info = start->devices[device->index];
    return status;
}

static blasmux_status add_device(const struct backend *backend, int index) {
    struct device *device = calloc(1, sizeof *device);
    struct start_up *start = calloc(1, sizeof *start);
    blasmux_status status = BLASMUX_NO_MEMORY;
    if (device && start) {
        device->backend = backend;
        device->operations = backend->table->device;
        device->index = index;
        status = start_device(device, start);
    } else {
        fail(status, "out of host memory");
    }
    if (status == BLASMUX_OK)
        open_devices[backend->number][index] = device;
    else
        free(device);
    free(start);
    return status;
}

blasmux_status device_open(const struct backend *backend, int index, struct device **device) {
    pthread_mutex_lock(&opening);
    blasmux_status status =
        device_if_open(backend, index) ? BLASMUX_OK : add_device(backend, index);
    pthread_mutex_unlock(&opening);
    *device = device_if_open(backend, index);
    return status;
}

blasmux_status device_enter(struct device *device) {
    if (device->failure)
        return fail(BLASMUX_DEVICE_FAILED, "%s", device->failure);
    bool was_reset = false;
    blasmux_status status = BLASMUX_OK;
    if (device->operations->enter)
        status = device->operations->enter(device->handle, &was_reset);
    if (was_reset)
        device->resets++;
    return status;
}

void device_leave(struct device *device) {
    if (device->operations->leave)
        device->operations->leave(device->handle);
}

bool device_retire(struct device *device) {
    if (device->failure)
        return false;
    fail(BLASMUX_DEVICE_FAILED, "%s device %d (%s) failed: %s", device->backend->table->name,
         device->index, device->info.name, blasmux_error_message());
    char *failure = strdup(blasmux_error_message());
    const char *none = NULL;
    if (!atomic_compare_exchange_strong(&device->failure, &none, failure ? failure : "failed")) {
        free(failure);
        return false;
    }
    log_problem(device->backend->number, device->failure);
    return true;
}

bool device_supports(const struct device *device, const blasmux_call *call) {
    blasmux_call asked = *call;
    if (call->routine == BLASMUX_GEMMTR) {
        asked.routine = BLASMUX_GEMM;
        asked.m = call->n;
    }
    return (device->info.has_double || !blasmux_is_double(call->precision)) &&
           device->operations->supports(device->handle, &asked);
}

struct submission {
    struct device *device;
    void *queue;
    blasmux_status status;
};

static void submit(const blasmux_call *call, void *context) {
    struct submission *submission = context;
    const blasmux_device_operations *operations = submission->device->operations;
    if (submission->status != BLASMUX_OK)
        return;
    if (call->routine == BLASMUX_TRSM && operations->largest_solve > 0 &&
        depth_of(call) > operations->largest_solve)
        split_in_two(call, triangle_axis(call), submit, submission);
    else
        submission->status = operations->compute(submission->queue, call);
}

blasmux_status device_compute(struct device *device, void *queue, const blasmux_call *call) {
    struct submission submission = {device, queue, BLASMUX_OK};
    submit(call, &submission);
    return submission.status;
}
