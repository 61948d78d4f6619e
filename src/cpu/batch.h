/* A batch of products on the CPU. */
#ifndef CPU_BATCH_H
#define CPU_BATCH_H

#include <blasmux/backend.h>

void run_batch(const blasmux_call *call);

/* How many threads share out the batch, each calling the library on its own. If 1, the products go
 * one after another, each on the library's threads. */
int batch_threads(const blasmux_call *call);

/* Whether the back end for small calls takes parts of products that are too large for it. */
bool batch_has_small_parts(const blasmux_call *call);

#endif
