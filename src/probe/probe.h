/* The parts of the probe: the program that makes first contact with a back end for the library. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "device/device.h"
#include "profile/profile.h"

/* Tells the parent what is about to happen, which also shows that the probe is alive. */
void announce(const char *format, ...) PRINTF_LIKE(1);
void announce_percent(int percent);

/* Memory for operands: `inputs` holds small whole numbers in the precision last asked for. */
struct scratch {
    char *inputs, *output;
};

enum { SCRATCH_BYTES = 40 << 20 };

struct scratch scratch_for(blasmux_precision precision, size_t input_bytes);

/* Gives a call from sample_call its operands. A triangle that is to be solved is the identity. */
blasmux_call on_scratch(blasmux_call call);

/* Checks gemm in every precision that the device has. Wrong results become the record's problem;
 * a status other than BLASMUX_OK means that the device could not be checked. */
blasmux_status check_device(struct device *device, struct device_record *record,
                            double *first_call_seconds);

/* Fills in all the rates but `start`. */
blasmux_status measure_machine(struct device *device, struct rates *rates, bool is_thorough);

#endif
