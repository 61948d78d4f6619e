/* Batches in the engine: each operand of all the products is mirrored as one wide matrix. */
#ifndef OFFLOAD_BATCH_H
#define OFFLOAD_BATCH_H

#include "cpu/blocks.h"

/* An operand of a whole batch as one matrix, in which every product has `*columns_each` columns of
 * its own, or 0 if they all share one operand. False if its spacing allows no such view. */
bool batch_block(const blasmux_call *call, enum operand operand, struct block *block,
                 int64_t *columns_each);

/* How many products make a job, whose share of each operand is one transfer; 0 if the products are
 * too large or too oddly spaced to go as a batch. */
int64_t products_per_job(const blasmux_call *call);

#endif
