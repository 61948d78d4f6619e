/* Calls CLBlast's gemm with the queue's scratch memory, since it would otherwise allocate. */
#include "gemm.h"

#define SHAPE                                                                                      \
    CLBlastLayoutColMajor, transpose_of(call->transa), transpose_of(call->transb), call->m,        \
        call->n, call->k

#define GEMM(P)                                                                                    \
    clblast.P##gemmWithTempBuffer(SHAPE, scalar_##P(call->alpha), STRIDED(call->a),                \
                                  STRIDED(call->b), scalar_##P(call->beta), STRIDED(call->c),      \
                                  &queue->commands, NULL, queue->padding.buffer)

static int measure_padding(struct queue *queue, const blasmux_call *call, size_t *bytes) {
    __typeof__(clblast.SGemmTempBufferSize)
        const measure[PRECISION_COUNT] = {clblast.SGemmTempBufferSize, clblast.DGemmTempBufferSize,
                                          clblast.CGemmTempBufferSize, clblast.ZGemmTempBufferSize};
    return measure[call->precision](SHAPE, call->a.offset, call->a.stride, call->b.offset,
                                    call->b.stride, call->c.offset, call->c.stride,
                                    &queue->commands, bytes);
}

static int enqueue_gemm(struct queue *queue, const blasmux_call *call) {
    switch (call->precision) {
    case BLASMUX_S: return GEMM(S);
    case BLASMUX_D: return GEMM(D);
    case BLASMUX_C: return GEMM(C);
    default: return GEMM(Z);
    }
}

blasmux_status run_gemm(struct queue *queue, const blasmux_call *call) {
    size_t bytes = 0;
    lock_clblast();
    blasmux_status status = check(measure_padding(queue, call, &bytes), "plan CLBlast's gemm");
    if (status == BLASMUX_OK)
        status = reserve_scratch(queue->device, &queue->padding, bytes);
    if (status == BLASMUX_OK)
        status = submit(queue, enqueue_gemm(queue, call), "run CLBlast's gemm");
    unlock_clblast();
    return status;
}
