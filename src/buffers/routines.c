/* Checks a call on buffers, and queues it on their device or has the CPU stand in. */
#include "buffers/routines.h"

#include "buffers/objects.h"
#include "buffers/settle.h"
#include "buffers/stand_in.h"
#include "call/check.h"
#include "call/conjugate.h"
#include "call/normalise.h"
#include "cpu/small.h"
#include "cpu/wide.h"
#include "platform/system.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "report/log.h"
#include "report/message.h"

#include <inttypes.h>

/* Checks each operand against its buffer, and puts the buffer's memory in its place. */
static blasmux_status resolve_operands(blasmux_call *call, const struct device *device) {
    const char *const *names = TRAITS[call->routine].operand_names;
    for (enum operand index = 0; index < OPERAND_COUNT; index++) {
        struct shape shape = shape_of(call, index);
        if (shape.access == UNUSED)
            continue;
        const char *name = names[index] ? names[index] : names[OPERAND_A];
        blasmux_operand *operand = operand_in(call, index);
        const blasmux_buffer *buffer = operand->base;
        blasmux_status status = check_object(name_of(call), name, buffer, device);
        if (status != BLASMUX_OK)
            return status;
        size_t size = blasmux_element_size(stored_precision(&shape, call->precision));
        int64_t room = (int64_t)(buffer->bytes / size), extent = extent_of(call, index);
        if (operand->offset < 0 || operand->offset > room - extent)
            return fail(BLASMUX_INVALID_ARGUMENT,
                        "%s: %s needs %s%" PRId64 " elements from %s_offset = %" PRId64
                        ", but its buffer holds %" PRId64,
                        name_of(call), name, extent == INT64_MAX ? "more than " : "", extent, name,
                        operand->offset, room);
        operand->base = buffer->memory;
    }
    return BLASMUX_OK;
}

/* Makes `native` the call that the device would be given. False if it would decline that. */
static bool suits_device(const struct device *device, const blasmux_call *call, bool is_conjugated,
                         blasmux_call *native) {
    if (!is_conjugated)
        *native = *call;
    else if (!conjugated_as_level_3(call, native))
        return false;
    return !has_zero_increment(native) && device_supports(device, native);
}

static blasmux_status compute(blasmux_queue *queue, blasmux_call *call) {
    struct device *device = queue->owner.device;
    bool is_conjugated = normalise(call), is_on_device = !is_cpu(device);
    if (!is_empty(call) && (is_on_device || is_batch(call) || !fits_32_bits(call)))
        shorten_unused_strides(call);
    blasmux_call native;
    blasmux_reason reason = BLASMUX_REASON_RESIDENT;
    if (is_trivial(call)) {
        reason = BLASMUX_REASON_TRIVIAL;
        is_on_device = is_on_device && settles_on_device(device, call);
    } else if (is_on_device && !suits_device(device, call, is_conjugated, &native)) {
        reason = BLASMUX_REASON_DECLINED;
        is_on_device = false;
    }

    blasmux_status status;
    if (!is_on_device)
        status = stand_in(queue, call, is_conjugated);
    else if (reason == BLASMUX_REASON_TRIVIAL)
        status = settle_on_device(device, queue->handle, call);
    else
        status = device_compute(device, queue->handle, &native, NULL);
    if (status == BLASMUX_OK)
        remember_call(call, is_on_device ? device->backend->number : cpu_place(call), reason);
    return status;
}

/* The log shows the call as it was made. */
static NEVER_INLINE blasmux_status compute_and_log(blasmux_queue *queue, const blasmux_call *call) {
    double start = seconds_now();
    blasmux_call copy = *call;
    blasmux_status status = compute(queue, &copy);
    if (status == BLASMUX_OK)
        log_call(call, seconds_now() - start);
    return status;
}

blasmux_status run_on_buffers(blasmux_queue *queue, blasmux_call *call) {
    blasmux_status status = begin_queue(name_of(call), queue);
    if (status != BLASMUX_OK)
        return status;
    if ((status = require_valid(call)) == BLASMUX_OK &&
        (status = resolve_operands(call, queue->owner.device)) == BLASMUX_OK)
        status = settings.log ? compute_and_log(queue, call) : compute(queue, call);
    return end_queue(queue, status);
}
