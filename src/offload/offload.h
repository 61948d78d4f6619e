/* The offload engine's one door: a call on host memory, computed on a device. */
#ifndef OFFLOAD_OFFLOAD_H
#define OFFLOAD_OFFLOAD_H

#include "call/split.h"
#include "device/device.h"

bool offload_supports(const struct device *device, const blasmux_call *call);

/* Returns BLASMUX_OK if the device did the whole call. Otherwise the CPU has finished it, unless
 * `is_strict`; and unless the status is BLASMUX_NO_MEMORY, the device has been retired. */
blasmux_status offload(struct device *device, const blasmux_call *call, bool is_strict);

/* Whether a level-3 call needs too large a workspace to run in one go, and where to cut it if so.
 */
bool offload_must_split(const blasmux_call *call, size_t limit, size_t kept, enum axis *axis);

#endif
