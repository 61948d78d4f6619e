/* Calls CLBlast's gemm with the queue's scratch memory, since it would otherwise allocate. */
#include "gemm.h"

#include <sys/param.h>

#define SHAPE                                                                                      \
    CLBlastLayoutColMajor, transpose_of(call->transa), transpose_of(call->transb), call->m,        \
        call->n, call->k

#define GEMM(P)                                                                                    \
    clblast.P##gemmWithTempBuffer(SHAPE, scalar_##P(call->alpha), STRIDED(call->a),                \
                                  STRIDED(call->b), scalar_##P(call->beta), STRIDED(call->c),      \
                                  &queue->commands, NULL, queue->padding.buffer)

#define BATCH(P)                                                                                   \
    clblast.P##gemmStridedBatched(SHAPE, scalar_##P(call->alpha), STRIDED(call->a), call->batch.a, \
                                  STRIDED(call->b), call->batch.b, scalar_##P(call->beta),         \
                                  STRIDED(call->c), call->batch.c, call->batch.count,              \
                                  &queue->commands, NULL)

/* A batch is the third dimension of a launch, which is this short on NVIDIA's cards. */
enum { LARGEST_BATCH = 65535 };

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

static int enqueue_batch(struct queue *queue, const blasmux_call *call) {
    switch (call->precision) {
    case BLASMUX_S: return BATCH(S);
    case BLASMUX_D: return BATCH(D);
    case BLASMUX_C: return BATCH(C);
    default: return BATCH(Z);
    }
}

static blasmux_status run_together(struct queue *queue, const blasmux_call *call) {
    lock_clblast();
    int code = enqueue_batch(queue, call);
    unlock_clblast();
    return submit(queue, code, "run CLBlast's batched gemm");
}

/* With an offset, every operand is copied. */
size_t most_padding(struct queue *queue, blasmux_precision precision, int64_t m, int64_t n,
                    int64_t k) {
    const blasmux_call call = {
        BLASMUX_GEMM, precision, .transa = 'N',     .transb = 'N',     .m = m,
        .n = n,       .k = k,    .a = {NULL, 1, m}, .b = {NULL, 1, k}, .c = {NULL, 1, m}};
    size_t bytes = 0;
    lock_clblast();
    measure_padding(queue, &call, &bytes); /* a failure shows again in run_gemm */
    unlock_clblast();
    return bytes;
}

/* For large products, CLBlast's batch allocates padded copies of them all, and ignores the offset
 * and the stride of an operand that needs no padding. One such product fills the device anyway. */
blasmux_status run_batch(struct queue *queue, const blasmux_call *call) {
    bool is_small = most_padding(queue, call->precision, call->m, call->n, call->k) == 0;
    int64_t at_once = is_small ? LARGEST_BATCH : 1;
    blasmux_call part = *call;
    blasmux_status status = BLASMUX_OK;
    for (int64_t left = call->batch.count; left > 0 && status == BLASMUX_OK; left -= at_once) {
        int64_t first = call->batch.count - left;
        part.a.offset = call->a.offset + first * call->batch.a;
        part.b.offset = call->b.offset + first * call->batch.b;
        part.c.offset = call->c.offset + first * call->batch.c;
        part.batch.count = MIN(left, at_once);
        status = part.batch.count > 1 ? run_together(queue, &part) : run_gemm(queue, &part);
    }
    return status;
}
