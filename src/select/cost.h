/* Predicts the time of a level-3 call on the CPU and on a device. Pure functions of their inputs.
 */
#ifndef SELECT_COST_H
#define SELECT_COST_H

#include "profile/rates.h"

/* The host's rates at a thread count, between or beyond those that were measured. */
struct host_rates host_rates_at(const struct rates *rates, int threads);

double predict_cpu(const struct rates *rates, const blasmux_call *call, int threads);

struct device_limits {
    int copy_threads;
    size_t workspace, kept; /* bytes */
};

double predict_device(const struct rates *rates, const blasmux_call *call,
                      struct device_limits limits);

/* What is assumed until the machine has been measured. */
extern const struct rates BUILT_IN_RATES;

#endif
