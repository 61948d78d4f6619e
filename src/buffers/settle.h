/* Calls on buffers with no product to compute, which at most scale their output. */
#ifndef BUFFERS_SETTLE_H
#define BUFFERS_SETTLE_H

#include "call/shape.h"
#include "device/device.h"

/* Whether a trivial call can stay on the device. Call the second only if so. */
bool settles_on_device(const struct device *device, const blasmux_call *call);
blasmux_status settle_on_device(const struct device *device, void *queue, const blasmux_call *call);

#endif
