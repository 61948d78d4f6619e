/* Times a problem through a Fortran BLAS symbol, and sums up the times. */
#ifndef CLI_WORKLOAD_TIMING_H
#define CLI_WORKLOAD_TIMING_H

#include "cli/workload/problem.h"

enum { MOST_RUNS = 300 };

struct timings {
    int count;
    double seconds[MOST_RUNS];
};

/* The routine's Fortran symbol in a handle from dlopen, or NULL. */
void *find_routine(void *library, const blasmux_call *call);

/* Restores the output and makes the call. Returns the seconds of the call alone. */
double time_call(struct problem *problem, void *function);

/* Drops what there is no room for. */
void timings_add(struct timings *timings, double seconds);

/* 0 gives the least, 0.5 the median. NaN if there are none. */
double timings_quantile(const struct timings *timings, double share);

/* Of ratios. Starts as all zeros. */
struct geometric_mean {
    int count;
    double logarithms, least, most;
};

void mean_add(struct geometric_mean *mean, double ratio);
double mean_value(const struct geometric_mean *mean);

#endif
