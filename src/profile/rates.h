/* What the cost model knows about a machine: seconds, bytes a second and flops a second. Every
 * field is a positive double, and the profile stores them in this order. */
#ifndef PROFILE_RATES_H
#define PROFILE_RATES_H

#include "routines/routine.h"

/* What depends on the number of host threads. */
struct host_rates {
    double threads;
    double flops[PRECISION_COUNT]; /* of a gemm large enough that nothing else counts */
    double overhead;               /* of a call */
    double read, write;            /* of a gemm that is bound by its inputs, or by its output */
    double solve_share;            /* trsm's flops as a share of gemm's */
    double copy;                   /* of the staging threads */
};

enum { THREAD_LEVELS = 5 };

struct rates {
    double start;    /* to load the libraries, open the device and run a first call */
    double overhead; /* of an offloaded call */
    double link;     /* one way */
    double flops[PRECISION_COUNT];
    double solve_step;                     /* for each row of a trsm's triangle */
    struct host_rates host[THREAD_LEVELS]; /* by thread count, which never falls */
};

#endif
