/* The parts of the probe: the program that makes first contact with a back end for the library. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "device/device.h"
#include "profile/profile.h"

/* Tells the parent what is about to happen, which also shows that the probe is alive. */
void announce(const char *format, ...) PRINTF_LIKE(1);
void announce_percent(int percent);

/* Gives a call from sample_call its operands, if they fit. The inputs are small whole numbers. */
bool fits_scratch(const blasmux_call *call);
blasmux_call on_scratch(blasmux_call call);

/* Writes to the output, as a program does between one call and the next. */
void refill_output(const blasmux_call *call);

/* Checks gemm in every precision that a GPU has. Wrong results become the record's problem;
 * a status other than BLASMUX_OK means that the device could not be checked. */
blasmux_status check_device(struct device *device, struct device_record *record,
                            double *first_call_seconds);

/* Fills in all the rates but `start`. `started` is when the probe began, by seconds_now. */
blasmux_status measure_machine(struct device *device, struct rates *rates, bool is_thorough,
                               double started);

#endif
