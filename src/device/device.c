/* Opens and retires devices, and makes up for what a back end lacks in trsm and batches. */
#include "device/device.h"

#include "call/split.h"
#include "platform/host_state.h"
#include "registry/lifetime.h"
#include "registry/settings.h"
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
    if (device->operations->must_idle_for_fork)
        lifetime_guard_fork();
    save_host_state(&start->host);
    blasmux_status status = device_list(device->backend, &start->library, start->devices, &count);
    if (status == BLASMUX_OK && device->index >= count)
        status = fail(BLASMUX_UNAVAILABLE, "device %d is gone", device->index);
    if (status == BLASMUX_OK && !device->handle)
        status = device->operations->open(device->index, &device->handle);
    restore_host_state(&start->host, device->operations);
    lifetime_guard_exit();
    device->info = start->devices[device->index];
    return status;
}

/* Opens the device too, unless it already has a `handle`. Leaves *added alone if that fails. */
static blasmux_status add_device(const struct backend *backend, int index, void *handle,
                                 _Atomic(struct device *) *added) {
    struct device *device = calloc(1, sizeof *device);
    struct start_up *start = calloc(1, sizeof *start);
    blasmux_status status = BLASMUX_NO_MEMORY;
    if (device && start) {
        *device =
            (struct device){backend, backend->table->device, .index = index, .handle = handle};
        status = start_device(device, start);
    } else {
        fail(status, "out of host memory");
    }
    if (status == BLASMUX_OK)
        *added = device;
    else
        free(device);
    free(start);
    return status;
}

blasmux_status device_open(const struct backend *backend, int index, struct device **device) {
    pthread_mutex_lock(&opening);
    blasmux_status status =
        device_if_open(backend, index)
            ? BLASMUX_OK
            : add_device(backend, index, NULL, &open_devices[backend->number][index]);
    pthread_mutex_unlock(&opening);
    *device = device_if_open(backend, index);
    return status;
}

blasmux_status device_adopt(const struct device *sibling, void *handle, int index,
                            struct device **device) {
    static _Atomic(struct device *) adopted;
    pthread_mutex_lock(&opening);
    struct device *found = device_if_open(sibling->backend, index);
    _Atomic(struct device *) *link = &adopted;
    blasmux_status status = BLASMUX_OK;
    if (!found || found->handle != handle) {
        while (*link && (*link)->handle != handle)
            link = &(*link)->next_adopted;
        if (!*link)
            status = add_device(sibling->backend, index, handle, link);
        found = *link;
    }
    pthread_mutex_unlock(&opening);
    if (status == BLASMUX_OK)
        *device = found;
    return status;
}

blasmux_status device_enter(struct device *device) {
    if (device->failure)
        return fail(BLASMUX_DEVICE_FAILED, "%s", device->failure);
    return device_enter_to_clean_up(device);
}

blasmux_status device_enter_to_clean_up(struct device *device) {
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

blasmux_status device_record(const struct device *device, void *queue, void **event) {
    blasmux_status status =
        *event ? BLASMUX_OK : device->operations->create_event(device->handle, event);
    return status == BLASMUX_OK ? device->operations->record(queue, *event) : status;
}

uint64_t device_allowance(const blasmux_device_info *info) {
    uint64_t asked = (uint64_t)settings.device_memory;
    return asked ? MIN(asked, info->memory) : info->memory / 2;
}

bool allows_split_math(const blasmux_device_info *info,
                       const blasmux_device_operations *operations) {
    enum { SCRATCH_SHARE = 8 };
    return !settings.native_math &&
           operations->split_scratch <= device_allowance(info) / SCRATCH_SHARE;
}

static bool has_precision(const struct device *device, blasmux_precision precision) {
    return device->info.has_double || !blasmux_is_double(precision);
}

bool device_supports(const struct device *device, const blasmux_call *call) {
    const blasmux_call asked = is_batch(call) ? part_of_batch(*call, 0, 1) : *call;
    return has_precision(device, call->precision) &&
           device->operations->supports(device->handle, &asked);
}

/* For the fields that version 2 added, since an older table ends before them. */
static const blasmux_device_operations *additions(const struct device *device) {
    static const blasmux_device_operations NONE;
    return device->backend->table->version >= 2 ? device->operations : &NONE;
}

bool device_can_scale(const struct device *device, blasmux_precision precision) {
    return additions(device)->scale && has_precision(device, precision);
}

bool device_trims_at_finish(const struct device *device) {
    return device->backend->table->version >= 2 ? device->operations->finish_trims
                                                : device->operations->doubles_memory;
}

static blasmux_call as_allowed(const struct device *device, const blasmux_call *call) {
    blasmux_call allowed = *call;
    allowed.allows_split_math = allows_split_math(&device->info, device->operations);
    return allowed;
}

bool device_wants_wide_tiles(const struct device *device, const blasmux_call *call) {
    const blasmux_call allowed = as_allowed(device, call);
    return additions(device)->wants_wide_tiles &&
           device->operations->wants_wide_tiles(device->handle, &allowed);
}

struct submission {
    struct device *device;
    void *queue;
    const blasmux_call *whole; /* NULL unless the back end is to be told */
    blasmux_status status;
};

static bool needs_too_much_scratch(const struct submission *submission, const blasmux_call *call) {
    /* Half of the allowance is the engine's workspace, and its two compute queues share the rest.
     */
    enum { SHARE = 4, SMALLEST_CUT = 32 };
    const struct device *device = submission->device;
    return device->operations->fits_scratch && level_of(call) == 3 &&
           axis_length(call, longest_axis(call)) > SMALLEST_CUT &&
           !device->operations->fits_scratch(submission->queue, call,
                                             device_allowance(&device->info) / SHARE);
}

static bool is_better_halved(const struct device *device, const blasmux_call *call) {
    const blasmux_device_operations *operations = device->operations;
    if (!call->uplo || level_of(call) != 3)
        return false;
    return (call->routine == BLASMUX_TRSM && operations->largest_solve > 0 &&
            depth_of(call) > operations->largest_solve) ||
           (operations->gains_from_halving && operations->gains_from_halving(device->handle, call));
}

static void submit(const blasmux_call *call, void *context) {
    struct submission *submission = context;
    const blasmux_device_operations *operations = submission->device->operations;
    if (submission->status != BLASMUX_OK)
        return;
    if (is_better_halved(submission->device, call))
        split_in_two(call, triangle_axis(call), submit, submission);
    else if (is_batch(call) && (!operations->supports(submission->device->handle, call) ||
                                needs_too_much_scratch(submission, call)))
        for (int64_t i = 0; i < call->batch.count; i++) {
            blasmux_call product = part_of_batch(*call, i, 1);
            submit(&product, submission);
        }
    else if (needs_too_much_scratch(submission, call))
        split_in_two(call, longest_axis(call), submit, submission);
    else if (submission->whole)
        submission->status = operations->compute_part(submission->queue, call, submission->whole);
    else
        submission->status = operations->compute(submission->queue, call);
}

/* Vendor libraries go on registering exit handlers as they first use each part of themselves, and
 * ours must run before those. It cannot be withdrawn, so it is renewed only ever more rarely. */
static void keep_exit_guard_ahead(struct device *device, const blasmux_call *call) {
    uint64_t count = ++device->computed[call->routine][call->precision];
    if ((count & (count - 1)) == 0)
        lifetime_guard_exit();
}

blasmux_status device_compute(struct device *device, void *queue, const blasmux_call *call,
                              const blasmux_call *whole) {
    bool tells_whole = additions(device)->compute_part;
    struct submission submission = {device, queue, tells_whole ? whole : NULL, BLASMUX_OK};
    const blasmux_call allowed = as_allowed(device, call);
    submit(&allowed, &submission);
    keep_exit_guard_ahead(device, call);
    return submission.status;
}
