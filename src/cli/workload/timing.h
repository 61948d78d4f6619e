/* Times a problem through a symbol of a BLAS library, and sums up the times. */
#ifndef CLI_WORKLOAD_TIMING_H
#define CLI_WORKLOAD_TIMING_H

#include "cli/workload/problem.h"

enum { MOST_RUNS = 300 };

struct timings {
    int count;
    double seconds[MOST_RUNS];
};

/* The routine's symbol in a handle from dlopen, or NULL. A library without suffixed names for
 * 64-bit integers is trusted to take those under the plain ones. */
void *find_entrance(void *library, const blasmux_call *call, enum entrance entrance);

/* Restores the outputs and makes the call. Returns the seconds of the call alone. */
double time_entrance(struct problem *problem, void *function, enum entrance entrance);

/* Fortran, unless the call is row-major, which takes CBLAS. */
enum entrance usual_entrance(const blasmux_call *call);

/* The two above, through the usual entrance. */
void *find_routine(void *library, const blasmux_call *call);
double time_call(struct problem *problem, void *function);

/* With the problem's arrays on the host for operands. */
struct invocation invocation_of(const struct problem *problem, void *function);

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
