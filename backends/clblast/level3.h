/* The level-3 routines other than gemm, and trsv. */
#ifndef CLBLAST_LEVEL3_H
#define CLBLAST_LEVEL3_H

#include "queues.h"

/* symm and hemm */
blasmux_status multiply_symmetric(struct queue *queue, const blasmux_call *call);

/* trmm */
blasmux_status multiply_triangular(struct queue *queue, const blasmux_call *call);

/* gemmtr, syrk, herk, syr2k and her2k */
blasmux_status update_triangle(struct queue *queue, const blasmux_call *call);

/* trsm and trsv */
blasmux_status solve_triangular(struct queue *queue, const blasmux_call *call);

bool fits_scratch(void *queue, const blasmux_call *call, size_t bytes);

#endif
