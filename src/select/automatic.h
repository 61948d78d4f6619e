/* Automatic selection. It depends on the arguments, the profiles and the calls made so far, never
 * on a clock, so that a single-threaded program chooses the same way on every run. */
#ifndef SELECT_AUTOMATIC_H
#define SELECT_AUTOMATIC_H

#include "device/device.h"

struct choice {
    struct device *device; /* NULL for the CPU */
    blasmux_reason reason;
    int64_t booked; /* the predicted nanoseconds that were added to the device's backlog */
};

/* For a level-3 call that is not small. Measures and starts a device if that now pays. */
struct choice choose_automatically(const blasmux_call *call);

/* The predicted seconds that calls would have saved on a device that has not been started. */
double savings_so_far(void);

#endif
