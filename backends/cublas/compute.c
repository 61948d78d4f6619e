/* Chooses how each call is done: by split math, by a few native calls, or by one. */
#include "vendor.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

blasmux_status cublas_scale(void *handle, const blasmux_call *call) {
    struct queue *queue = handle;
    size_t size = blasmux_element_size(call->precision);
    if (call->beta.re == 0 && call->beta.im == 0)
        return clear_runs(queue, (CUdeviceptr)pointer(call->c, size), (size_t)call->c.stride * size,
                          (size_t)call->m * size, (size_t)call->n);
    blasmux_call scaling = {.precision = call->precision, .alpha = call->beta};
    if (call->m == 1) {
        scaling.routine = BLASMUX_SCAL;
        scaling.x = call->c;
    } else { /* geam may work in place if it does not transpose */
        scaling.routine = BLASMUX_OMATCOPY;
        scaling.transa = 'N';
        scaling.m = call->m;
        scaling.a = scaling.b = call->c;
    }
    scaling.n = call->n;
    return compute_natively(queue, &scaling);
}

static blasmux_status scale_and_add(struct queue *queue, blasmux_call call) {
    blasmux_call scaling = {
        .precision = call.precision, .m = 1, .n = call.n, .beta = call.beta, .c = call.y};
    scaling.c.stride = llabs(call.y.stride);
    blasmux_status status = cublas_scale(queue, &scaling);
    call.routine = BLASMUX_AXPY;
    return status == BLASMUX_OK ? compute_natively(queue, &call) : status;
}

/* cuBLAS's trmm reads one matrix, here `c`, and writes another. They may be the same, but that is
 * slower (dtrmm 4096 from host memory on an H200: 6.8 ms against 5.5). */
static blasmux_status multiply_by_triangle(struct queue *queue, blasmux_call call,
                                           bool may_take_scratch) {
    enum { ALIGNMENT = 128 };
    size_t size = blasmux_element_size(call.precision);
    CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = (CUdeviceptr)pointer(call.b, size),
                          .srcPitch = (size_t)call.b.stride * size,
                          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                          .dstPitch = roundup((size_t)call.m * size, ALIGNMENT),
                          .WidthInBytes = (size_t)call.m * size,
                          .Height = (size_t)call.n};
    size_t bytes = copy.dstPitch * copy.Height;
    call.c = call.b;
    if (!may_take_scratch || bytes > SPLIT_SCRATCH_BYTES || copy.srcPitch > INT_MAX)
        return compute_natively(queue, &call);
    blasmux_status status = reserve_scratch(queue, bytes);
    if (status == BLASMUX_OK) {
        copy.dstDevice = (CUdeviceptr)queue->scratch;
        call.c = (blasmux_operand){queue->scratch, 0, (int64_t)(copy.dstPitch / size)};
        status = DRIVER(cuMemcpy2DAsync, &copy, queue->stream);
    } else if (status == BLASMUX_NO_MEMORY) {
        status = BLASMUX_OK;
    }
    return status == BLASMUX_OK ? compute_natively(queue, &call) : status;
}

blasmux_status cublas_compute_part(void *handle, const blasmux_call *part,
                                   const blasmux_call *whole) {
    struct queue *queue = handle;
    if (part->routine == BLASMUX_AXPBY)
        return scale_and_add(queue, *part);
    /* The core sets scratch aside only for split math, and taking it could block a program's queue.
     */
    if (part->routine == BLASMUX_TRMM)
        return multiply_by_triangle(queue, *part, whole && part->allows_split_math);
    int slice = split_slice(queue, part, whole);
    return slice ? compute_split(queue, part, slice) : compute_natively(queue, part);
}

blasmux_status cublas_compute(void *handle, const blasmux_call *call) {
    return cublas_compute_part(handle, call, NULL);
}
