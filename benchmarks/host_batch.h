/* The part of benchmarks/buffers whose operands are in host memory. */
#ifndef BENCHMARKS_HOST_BATCH_H
#define BENCHMARKS_HOST_BATCH_H

#include "race.h"

/* Prints the time of the batch under each choice of back end, beside a loop over OpenBLAS. */
void report_host_batch(const struct products *products);

#endif
