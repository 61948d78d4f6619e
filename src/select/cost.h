/* Predicts the time of a level-3 call on the CPU and on a device. These are pure functions, for
 * calls whose sizes are all 1 or more. */
#ifndef SELECT_COST_H
#define SELECT_COST_H

#include "profile/rates.h"

/* `threads` is 0 for a library that does not say. It then counts as one fast thread. */
double predict_cpu(const struct cpu_rates *rates, const blasmux_call *call, int threads);

/* For a batch, whose products are shared among `sharers` threads, as batch_threads says. */
double predict_cpu_batch(const struct cpu_rates *rates, const blasmux_call *call, int threads,
                         int sharers);

/* Quick, and never more than predict_device gives within any limits. */
double least_on_device(const struct device_rates *rates, const blasmux_call *call);

/* For a call that fits the device's memory. */
double predict_in_one_go(const struct device_rates *rates, const blasmux_call *call,
                         int copy_threads);

struct device_limits {
    int copy_threads;
    size_t workspace, kept;     /* bytes */
    bool launches_each_product; /* of a batch */
};

double predict_device(const struct device_rates *rates, const blasmux_call *call,
                      struct device_limits limits);

/* Predictions are easily out by this much, so anything closer is a tie. Ties go to the CPU,
 * where a wrong guess leaves the program no slower than it was. */
#define TIE_RATIO 1.05

static inline bool beats_cpu(double device_seconds, double cpu_seconds) {
    return device_seconds * TIE_RATIO < cpu_seconds;
}

/* What is assumed until the machine has been measured, and where measuring starts from. */
extern const struct rates BUILT_IN_RATES;

#endif
