/* CLBlast's gemm. */
#ifndef CLBLAST_GEMM_H
#define CLBLAST_GEMM_H

#include "queues.h"

blasmux_status run_gemm(struct queue *queue, const blasmux_call *call);

#endif
