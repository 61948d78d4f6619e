/* Streams, events, timers and copies. */
#include "vendor.h"

#include <limits.h>
#include <stdlib.h>

blasmux_status create_queue(void *handle, void **created) {
    struct queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return out_of_memory();
    queue->device = handle;
    blasmux_status status = DRIVER(cuStreamCreate, &queue->stream, CU_STREAM_NON_BLOCKING);
    if (status == BLASMUX_OK)
        *created = queue;
    else
        free(queue);
    return status;
}

blasmux_status wrap_queue(void **handle, int *index, void *native, void **wrapped) {
    (void)index;
    struct device *device = *handle;
    if (native == CU_STREAM_PER_THREAD)
        return host->fail(BLASMUX_INVALID_ARGUMENT,
                          "cudaStreamPerThread is another stream on each thread");
    CUcontext context = NULL;
    if (DRIVER(cuStreamGetCtx, native, &context) != BLASMUX_OK || context != device->context)
        return host->fail(BLASMUX_INVALID_ARGUMENT,
                          "it is no stream of this device's primary context");
    struct queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return out_of_memory();
    queue->device = device;
    queue->stream = native;
    queue->is_wrapped = true;
    *wrapped = queue;
    return BLASMUX_OK;
}

void destroy_queue(void *handle) {
    struct queue *queue = handle;
    for (int i = 0; i < KEPT_ENDINGS && queue->endings[i]; i++)
        DRIVER(cuGraphExecDestroy, queue->endings[i]);
    if (queue->recorder)
        destroy_queue(queue->recorder);
    free_scratch(queue);
    if (queue->handle)
        CUBLAS(cublasDestroy, queue->handle);
    for (int i = 0; i < 2 * BLASMUX_TIMERS; i++)
        if (queue->marks[i / 2][i % 2])
            destroy_event(queue->marks[i / 2][i % 2]);
    if (!queue->is_wrapped)
        DRIVER(cuStreamDestroy, queue->stream);
    free(queue);
}

void *stream_of(void *queue) {
    return ((struct queue *)queue)->stream;
}

blasmux_status finish(void *queue) {
    return DRIVER(cuStreamSynchronize, stream_of(queue));
}

blasmux_status create_event(void *handle, void **event) {
    (void)handle;
    return DRIVER(cuEventCreate, (CUevent *)event, CU_EVENT_DISABLE_TIMING);
}

blasmux_status record(void *queue, void *event) {
    return DRIVER(cuEventRecord, event, stream_of(queue));
}

blasmux_status wait_for(void *queue, void *event) {
    return DRIVER(cuStreamWaitEvent, stream_of(queue), event, 0);
}

static blasmux_status progress(const char *function, CUresult result, bool *done) {
    *done = result == CUDA_SUCCESS;
    return result == CUDA_ERROR_NOT_READY ? BLASMUX_OK : driver_status(function, result);
}

blasmux_status query(void *event, bool *done) {
    return progress("cuEventQuery", VENDOR(driver_library, cuEventQuery)(event), done);
}

blasmux_status is_idle(void *queue, bool *done) {
    return progress("cuStreamQuery", VENDOR(driver_library, cuStreamQuery)(stream_of(queue)), done);
}

void destroy_event(void *event) {
    DRIVER(cuEventDestroy, event);
}

static blasmux_status mark(struct queue *queue, CUevent *event) {
    blasmux_status status = *event ? BLASMUX_OK : DRIVER(cuEventCreate, event, CU_EVENT_DEFAULT);
    return status == BLASMUX_OK ? record(queue, *event) : status;
}

blasmux_status start_timer(void *handle, int timer) {
    struct queue *queue = handle;
    return mark(queue, &queue->marks[timer][0]);
}

blasmux_status stop_timer(void *handle, int timer, double *seconds) {
    struct queue *queue = handle;
    CUevent *marks = queue->marks[timer];
    /* CUDA 13's header names a second version, which drivers before 12.8 lack. */
    static _Atomic(void *) first_version;
    __typeof__(&cuEventElapsedTime) elapsed =
        look_up(driver_library, "cuEventElapsedTime", &first_version);
    float milliseconds = 0;
    blasmux_status status = mark(queue, &marks[1]);
    if (status == BLASMUX_OK)
        status = DRIVER(cuEventSynchronize, marks[1]);
    if (status == BLASMUX_OK)
        status = driver_status("cuEventElapsedTime", elapsed(&milliseconds, marks[0], marks[1]));
    if (status == BLASMUX_OK)
        *seconds = milliseconds * 1e-3;
    return status;
}

static blasmux_status copy_runs(CUstream stream, const blasmux_copy *copy, bool is_upload) {
    blasmux_status status = BLASMUX_OK;
    for (size_t run = 0; run < copy->count && status == BLASMUX_OK; run++) {
        char *near = (char *)copy->host + run * copy->host_pitch;
        CUdeviceptr far = (CUdeviceptr)copy->memory + copy->offset + run * copy->pitch;
        status = is_upload ? DRIVER(cuMemcpyHtoDAsync, far, near, copy->width, stream)
                           : DRIVER(cuMemcpyDtoHAsync, near, far, copy->width, stream);
    }
    return status;
}

static blasmux_status transfer(void *queue, const blasmux_copy *copy, bool is_upload) {
    /* The driver's limit on a pitch is that of an int. */
    if (copy->count == 1 || copy->pitch > INT_MAX || copy->host_pitch > INT_MAX)
        return copy_runs(stream_of(queue), copy, is_upload);
    /* The driver ignores whichever address does not match a side's memory type. */
    CUdeviceptr far = (CUdeviceptr)copy->memory + copy->offset;
    CUDA_MEMCPY2D rectangle = {
        .srcMemoryType = is_upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .srcHost = copy->host,
        .srcDevice = far,
        .srcPitch = is_upload ? copy->host_pitch : copy->pitch,
        .dstMemoryType = is_upload ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
        .dstHost = copy->host,
        .dstDevice = far,
        .dstPitch = is_upload ? copy->pitch : copy->host_pitch,
        .WidthInBytes = copy->width,
        .Height = copy->count,
    };
    return DRIVER(cuMemcpy2DAsync, &rectangle, stream_of(queue));
}

blasmux_status upload(void *queue, const blasmux_copy *copy) {
    return transfer(queue, copy, true);
}

blasmux_status download(void *queue, const blasmux_copy *copy) {
    return transfer(queue, copy, false);
}
