/* Batches on host memory. */
#ifndef BUFFERS_HOST_BATCH_H
#define BUFFERS_HOST_BATCH_H

#include "sample.h"

/* A random batch with these sizes. */
blasmux_call draw_batch(uint64_t *seed, blasmux_precision precision, int m, int n, int k,
                        int count);

/* By the CBLAS name, or by the Fortran one if it is asked for and the call is column-major. */
void run_host_batch(const blasmux_call *call, bool prefers_fortran);

#endif
