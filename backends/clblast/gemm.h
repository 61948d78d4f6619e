/* CLBlast's gemm, singly and in batches. */
#ifndef CLBLAST_GEMM_H
#define CLBLAST_GEMM_H

#include "queues.h"

blasmux_status run_gemm(struct queue *queue, const blasmux_call *call);
blasmux_status run_batch(struct queue *queue, const blasmux_call *call);

/* In bytes, for any gemm of these sizes. 0 if CLBlast uses its kernel for small products. */
size_t most_padding(struct queue *queue, blasmux_precision precision, int64_t m, int64_t n,
                    int64_t k);

#endif
