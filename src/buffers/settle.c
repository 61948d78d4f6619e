/* Writes a trivial call as the back end's `scale`, by the rules of call/trivial.c. */
#include "buffers/settle.h"

#include "call/normalise.h"

#include <stdlib.h>

bool is_changed_by_trivial(const blasmux_call *call, const struct shape *shape) {
    return shape->access == OUT || (shape->access == INOUT && is_in_place(call)) ||
           (shape->access == SCALED && !is_one(call->beta));
}

bool settles_on_device(const struct device *device, const blasmux_call *call) {
    if (!device_can_scale(device, call->precision) || is_empty(call) || has_zero_increment(call))
        return false;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        struct shape shape = shape_of(call, operand);
        if (is_changed_by_trivial(call, &shape) && shape.form != GENERAL && shape.form != VECTOR)
            return false;
    }
    return true;
}

static blasmux_status scale_output(const struct device *device, void *queue,
                                   const blasmux_call *call) {
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        struct shape shape = shape_of(call, operand);
        if (!is_changed_by_trivial(call, &shape))
            continue;
        bool is_vector = shape.form == VECTOR;
        blasmux_call scaling = {.precision = call->precision,
                                .m = is_vector ? 1 : shape.rows,
                                .n = is_vector ? shape.rows : shape.columns,
                                .beta = shape.access == SCALED ? call->beta : ZERO,
                                .c = operand_of(call, operand)};
        scaling.c.stride = llabs(scaling.c.stride);
        return device->operations->scale(queue, &scaling);
    }
    return BLASMUX_OK;
}

blasmux_status settle_on_device(const struct device *device, void *queue,
                                const blasmux_call *call) {
    if (!is_batch(call))
        return scale_output(device, queue, call);
    blasmux_status status = BLASMUX_OK;
    for (int64_t i = 0; i < call->batch.count && status == BLASMUX_OK; i++) {
        const blasmux_call product = part_of_batch(*call, i, 1);
        status = scale_output(device, queue, &product);
    }
    return status;
}
