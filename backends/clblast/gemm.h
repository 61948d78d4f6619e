/* CLBlast's gemm, singly and in batches. */
#ifndef CLBLAST_GEMM_H
#define CLBLAST_GEMM_H

#include "queues.h"

blasmux_status run_gemm(struct queue *queue, const blasmux_call *call);
blasmux_status run_batch(struct queue *queue, const blasmux_call *call);

#endif
