/* Which host memory a device can copy without staging. */
#ifndef DEVICE_PINNED_H
#define DEVICE_PINNED_H

#include "device/device.h"

/* Allocates pinned memory for the program, and remembers it: OpenCL cannot be asked. Like the next,
 * it is called inside device_enter. */
blasmux_status device_pin(struct device *device, size_t bytes, void **host);

bool device_is_pinned(struct device *device, const void *host, size_t bytes);

/* False if `host` is not from device_pin. Otherwise gives the device's count of resets back then.
 */
bool device_forget_pinned(struct device *device, const void *host, int *resets);

#endif
