/* Buffers and pinned host memory. */
#include "buffers/objects.h"
#include "device/pinned.h"
#include "offload/engine.h"
#include "platform/system.h"
#include "registry/lifetime.h"
#include "report/message.h"

#include <inttypes.h>
#include <stdlib.h>

/* Vendors refuse an allocation of nothing. */
static size_t at_least_one(size_t bytes) {
    return bytes ? bytes : 1;
}

static blasmux_status allocate(struct device *device, blasmux_buffer *buffer) {
    if (buffer->bytes > device->info.largest_buffer)
        return fail(BLASMUX_NO_MEMORY, "the device's largest buffer is %" PRIu64,
                    device->info.largest_buffer);
    size_t bytes = at_least_one(buffer->bytes);
    blasmux_status status = device->operations->allocate(device->handle, bytes, &buffer->memory);
    if (status == BLASMUX_NO_MEMORY && engine_make_room(device))
        status = device->operations->allocate(device->handle, bytes, &buffer->memory);
    return status;
}

static blasmux_status make_buffer(const char *function, struct device *device, void *native,
                                  size_t bytes, blasmux_buffer **made) {
    if (!device || !made)
        return refuse_null(function, device ? "buffer" : "device");
    blasmux_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return fail(BLASMUX_NO_MEMORY, "%s: out of host memory", function);
    blasmux_status status = begin_use(device);
    if (status == BLASMUX_OK) {
        *buffer = (blasmux_buffer){owned_by(device), native, bytes, native != NULL, 1};
        status = end_use(device, native ? device->operations->resident->check_memory(device->handle,
                                                                                     native, bytes)
                                        : allocate(device, buffer));
    }
    if (status == BLASMUX_OK) {
        *made = buffer;
        return status;
    }
    free(buffer);
    return fail(status, "%s: %sbytes = %zu: %s", function, native ? "native, with " : "", bytes,
                blasmux_error_message());
}

blasmux_status blasmux_buffer_create(blasmux_device *device, size_t bytes,
                                     blasmux_buffer **buffer) {
    return make_buffer(__func__, device_from(device), NULL, bytes, buffer);
}

blasmux_status blasmux_buffer_wrap(blasmux_device *device, void *native, size_t bytes,
                                   blasmux_buffer **buffer) {
    if (!native)
        return refuse_null(__func__, "native");
    if (bytes > PTRDIFF_MAX)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: bytes is %zu, which no memory has", __func__,
                    bytes);
    return make_buffer(__func__, device_from(device), native, bytes, buffer);
}

void buffer_let_go(blasmux_buffer *buffer) {
    if (!buffer || --buffer->holders > 0)
        return;
    struct device *device = buffer->owner.device;
    if (begin_destruction(buffer->owner)) {
        if (!buffer->is_wrapped)
            device->operations->release(device->handle, buffer->memory);
        end_use(device, BLASMUX_OK);
    }
    free(buffer);
}

void blasmux_buffer_destroy(blasmux_buffer *buffer) {
    /* Wait even if a kernel still holds it, since the program may free wrapped memory next. */
    if (buffer && buffer->holders > 1 && begin_destruction(buffer->owner))
        end_use(buffer->owner.device, BLASMUX_OK);
    buffer_let_go(buffer);
}

size_t blasmux_buffer_size(const blasmux_buffer *buffer) {
    return buffer ? buffer->bytes : 0;
}

void *blasmux_buffer_native(const blasmux_buffer *buffer) {
    return buffer && buffer->owner.resets == buffer->owner.device->resets ? buffer->memory : NULL;
}

blasmux_status blasmux_host_allocate(blasmux_device *handle, size_t bytes, void **host) {
    struct device *device = device_from(handle);
    if (!device || !host)
        return refuse_null(__func__, device ? "host" : "device");
    void *start = NULL;
    blasmux_status status = bytes > physical_memory()
                                ? fail(BLASMUX_NO_MEMORY, "the host has less memory than that")
                                : begin_use(device);
    if (status == BLASMUX_OK)
        status = end_use(device, device_pin(device, at_least_one(bytes), &start));
    if (status != BLASMUX_OK)
        return fail(status, "%s: bytes = %zu: %s", __func__, bytes, blasmux_error_message());
    *host = start;
    return BLASMUX_OK;
}

blasmux_status blasmux_host_free(blasmux_device *handle, void *host) {
    struct device *device = device_from(handle);
    blasmux_reason reason;
    if (!device)
        return refuse_null(__func__, "device");
    if (!host || (!is_cpu(device) && !lifetime_allows_devices(&reason)))
        return BLASMUX_OK;
    struct owner owner = {device, 0};
    if (!device_forget_pinned(device, host, &owner.resets))
        return fail(BLASMUX_INVALID_ARGUMENT,
                    "%s: host does not come from blasmux_host_allocate on this device", __func__);
    if (begin_destruction(owner)) {
        device->operations->resident->release_pinned(device->handle, host);
        end_use(device, BLASMUX_OK);
    }
    return BLASMUX_OK;
}
