/* Whether a call will be brief enough to run on pinned arrays. */
#ifndef JAVA_DURATION_H
#define JAVA_DURATION_H

#include "call/call.h"
#include "device/device.h"

/* The longest that a call should hold up the collector. */
#define LONGEST_PIN_SECONDS 1.0

/* Levels 1 and 2 get through this many elements in about that time. */
#define MOST_PINNED_ELEMENTS 1e9

/* `device` is NULL for the CPU. The first call of each kind on a device is never brief, since it
 * may compile kernels and set up queues. */
bool is_brief(const blasmux_call *call, const struct device *device);

void record_duration(const blasmux_call *call, const struct device *device, double seconds);

/* The same for an upload or a download, whose first of each size may set up staging. */
bool is_brief_transfer(const struct device *device, int64_t bytes);
void record_transfer(const struct device *device, int64_t bytes);

/* A call on a device waits for those ahead of it, so pinned calls and long ones must never meet
 * there. The first function refuses while a long call is under way; the second waits. */
bool begin_pinned_use(void);
void begin_long_use(void);
void end_pinned_use(void);
void end_long_use(void);

#endif
