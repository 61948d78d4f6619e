/* Finds the rates under which the cost model best explains some timed calls. */
#ifndef PROBE_FIT_H
#define PROBE_FIT_H

#include "profile/rates.h"

struct sample {
    blasmux_call call;
    int threads; /* of the CPU library, or of the copying */
    double seconds;
};

struct samples {
    struct sample *items;
    int count;
};

/* `rates` holds what is expected beforehand, which stands wherever the samples say little. The
 * device's `flop` has been measured directly, and stays as it is. */
void fit_cpu(struct cpu_rates *rates, struct samples samples);
void fit_device(struct device_rates *rates, struct samples samples);

#endif
