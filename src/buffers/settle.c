/* Writes a trivial call as the back end's `scale`, by the rules of call/trivial.c. */
#include "buffers/settle.h"

#include "call/normalise.h"

#include <stdlib.h>

bool settles_on_device(const struct device *device, const blasmux_call *call) {
    if (!device_can_scale(device, call->precision) || is_empty(call) || has_zero_increment(call))
        return false;
    struct shape shape = shape_of(call, scaled_operand(call));
    return !scales_output(call) || !is_triangle(&shape);
}

static blasmux_status scale_output(const struct device *device, void *queue,
                                   const blasmux_call *call) {
    struct shape shape = shape_of(call, scaled_operand(call));
    bool is_vector = shape.form == VECTOR;
    blasmux_call scaling = {.precision = call->precision,
                            .m = is_vector ? 1 : shape.rows,
                            .n = is_vector ? shape.rows : shape.columns,
                            .beta = scaling_factor(call),
                            .c = operand_of(call, scaled_operand(call))};
    scaling.c.stride = llabs(scaling.c.stride);
    return device->operations->scale(queue, &scaling);
}

blasmux_status settle_on_device(const struct device *device, void *queue,
                                const blasmux_call *call) {
    if (!scales_output(call))
        return BLASMUX_OK;
    if (!is_batch(call))
        return scale_output(device, queue, call);
    blasmux_status status = BLASMUX_OK;
    for (int64_t i = 0; i < call->batch.count && status == BLASMUX_OK; i++) {
        const blasmux_call product = part_of_batch(*call, i, 1);
        status = scale_output(device, queue, &product);
    }
    return status;
}
