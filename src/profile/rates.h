/* What the cost model knows about a machine. Every field is a positive double, and the profile
 * stores them in this order: a change here needs a new PROFILE_VERSION. */
#ifndef PROFILE_RATES_H
#define PROFILE_RATES_H

#include "routines/routine.h"

/* Level-3 routines that libraries organise alike. A Hermitian routine goes with its symmetric twin.
 */
enum family { GEMM, GEMMTR, SYMM, SYRK, SYR2K, TRMM, TRSM, FAMILY_COUNT };

/* How a family departs from the CPU's rates. All but the last two are factors. */
struct cpu_habits {
    double call[PRECISION_COUNT]; /* on the whole time */
    double flop, overhead, step;
    double own_byte;    /* of input that each thread packs for itself */
    double shared_byte; /* of input that the threads pack between them */
    double output_byte;
    double right_side; /* on own_byte, when the triangle is on the right */
    double grain;      /* the rows or columns that it takes to occupy one more thread */
    double edge;       /* the rows or columns that a thread's kernels waste */
};

struct cpu_rates {
    double flop[PRECISION_COUNT]; /* seconds, on one thread */
    double byte[PRECISION_COUNT]; /* seconds, on one thread, for operands that fit its cache */
    double overhead;              /* seconds for each thread that a call sets to work */
    double step;                  /* seconds that threads wait for each other, for each term */
    double flop_crowding, byte_crowding; /* how much each thread slows the others down */
    double cache;                        /* bytes for each thread */
    double miss;                         /* the extra cost of a byte beyond those */
    double far_byte; /* the extra cost of one that the shared cache misses too */
    double clearing; /* the extra cost of an output byte when beta is 0 */
    double
        handover; /* the cost of an output byte that other threads take from the caller's cache */
    double syrk_rows;    /* with fewer rows for each thread, syrk uses only one */
    double serial_flops; /* of the largest gemm that gains nothing from threads */
    struct cpu_habits habits[FAMILY_COUNT];
};

/* How a family departs from the device's rates. All are factors. */
struct device_habits {
    double flop, overhead, step;
    double single_step; /* on step, in real single precision, which often has kernels of its own */
    double ragged_byte; /* the extra cost of the first bytes of the triangle, or else the output */
};

/* The extra cost of roughly the first so many bytes, as a factor on copy_byte. */
struct ramp {
    double bytes, penalty;
};

struct device_rates {
    double flop[PRECISION_COUNT]; /* seconds, in a large gemm */
    double overhead;              /* seconds for a call */
    double step;                  /* seconds for each term of a sum, however narrow the call */
    double link_byte, link_down;  /* seconds on the way up; a factor for the way down */
    double copy_byte, copy_down;  /* likewise for one host thread's copying */
    double merging;               /* the extra cost of copying down when beta is not 0 */
    struct ramp fill;             /* before the stages overlap */
    struct ramp handover;         /* of the output, from the caller's cache to the other threads */
    struct device_habits habits[FAMILY_COUNT];
};

struct rates {
    double start; /* seconds to load the libraries, open the device and run a first call */
    struct cpu_rates cpu;
    struct device_rates device;
};

#endif
