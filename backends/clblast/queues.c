/* Queues, events and copies. */
#include "queues.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* Padding can make the scratch of a thin product many times its operands, which the core does not
 * see. This keeps its two compute queues within their half of the 2 GiB allowed between calls. */
enum { KEPT_SCRATCH_BYTES = 512 << 20 };

blasmux_status submit(struct queue *queue, int code, const char *action) {
    queue->has_new_work = true;
    return check(code == CL_SUCCESS ? cl.Flush(queue->commands) : code, action);
}

blasmux_status create_queue(void *device, void **queue) {
    struct queue *created = calloc(1, sizeof *created);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    if (created) {
        created->device = device;
        created->has_profiling = true;
        created->commands = cl.CreateCommandQueue(created->device->context, created->device->id,
                                                  CL_QUEUE_PROFILING_ENABLE, &code);
    }
    if (code == CL_SUCCESS)
        *queue = created;
    else
        free(created);
    return check(code, "create a queue");
}

blasmux_status wrap_queue(void **device, int *index, void *native, void **queue) {
    cl_context context = NULL;
    cl_device_id id = NULL;
    cl_command_queue_properties properties = 0;
    if (!native ||
        cl.GetCommandQueueInfo(native, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL) ||
        cl.GetCommandQueueInfo(native, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL) ||
        cl.GetCommandQueueInfo(native, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL))
        return host->fail(BLASMUX_INVALID_ARGUMENT, "it is no OpenCL queue");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "it is an out-of-order queue");
    blasmux_status status = device_in_context(context, id, device, index);
    if (status != BLASMUX_OK)
        return status;
    struct queue *wrapped = malloc(sizeof *wrapped);
    if (!wrapped)
        return check(CL_OUT_OF_HOST_MEMORY, "wrap a queue");
    *wrapped =
        (struct queue){*device, native, .is_wrapped = true,
                       .has_profiling = properties & CL_QUEUE_PROFILING_ENABLE, .is_shared = true};
    *queue = wrapped;
    return BLASMUX_OK;
}

static void release_marker(struct event *event) {
    if (event->marker)
        cl.ReleaseEvent(event->marker);
    event->marker = NULL;
}

void destroy_queue(void *queue) {
    struct queue *own = queue;
    trim(own);
    release_marker(&own->tail);
    for (int timer = 0; timer < BLASMUX_TIMERS; timer++) {
        release_marker(&own->marks[timer][0]);
        release_marker(&own->marks[timer][1]);
    }
    if (!own->is_wrapped)
        cl.ReleaseCommandQueue(own->commands);
    free(own);
}

void *native_queue(void *queue) {
    struct queue *own = queue;
    own->is_shared = true;
    return own->commands;
}

/* Once queued work has failed, nothing promises that the device works, whatever the code. */
static blasmux_status check_outcome(cl_int code) {
    if (check(code, "complete its work") == BLASMUX_OK)
        return BLASMUX_OK;
    return host->fail(BLASMUX_DEVICE_FAILED, "%s", host->message());
}

blasmux_status finish(void *queue) {
    struct queue *own = queue;
    cl_int code = cl.Finish(own->commands);
    own->has_new_work = false;
    if (own->padding.bytes + own->workspace.bytes > KEPT_SCRATCH_BYTES)
        trim(queue);
    return check_outcome(code);
}

void trim(void *queue) {
    struct queue *own = queue;
    release_scratch(&own->padding);
    release_scratch(&own->workspace);
}

blasmux_status create_event(void *device, void **event) {
    (void)device;
    *event = calloc(1, sizeof(struct event));
    return check(*event ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "create an event");
}

void destroy_event(void *event) {
    release_marker(event);
    free(event);
}

blasmux_status record(void *queue, void *event) {
    struct queue *own = queue;
    struct event *target = event;
    cl_event marker;
    cl_int code = cl.EnqueueMarkerWithWaitList(own->commands, 0, NULL, &marker);
    if (code == CL_SUCCESS) {
        release_marker(target);
        target->marker = marker;
    }
    return submit(own, code, "record an event");
}

blasmux_status wait_for(void *queue, void *event) {
    struct queue *own = queue;
    const struct event *awaited = event;
    if (!awaited->marker)
        return BLASMUX_OK;
    own->has_new_work = true;
    return check(cl.EnqueueBarrierWithWaitList(own->commands, 1, &awaited->marker, NULL),
                 "wait for an event");
}

/* A negative state is the error code of work that failed. */
blasmux_status query(void *event, bool *done) {
    const struct event *own = event;
    cl_int code = CL_SUCCESS, state = CL_COMPLETE;
    if (own->marker)
        code = cl.GetEventInfo(own->marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                               NULL);
    *done = code == CL_SUCCESS && state == CL_COMPLETE;
    return check_outcome(state < 0 ? state : code);
}

/* OpenCL cannot say whether a queue is empty. A marker can, but even in an empty queue it takes a
 * moment to pass, so a new one is given that long. */
blasmux_status is_idle(void *queue, bool *is_empty) {
    enum { POLLS = 20, POLL_MICROSECONDS = 50 };
    struct queue *own = queue;
    blasmux_status status = query(&own->tail, is_empty);
    if (status != BLASMUX_OK || !*is_empty || !(own->has_new_work || own->is_shared))
        return status;
    *is_empty = false;
    status = record(own, &own->tail);
    own->has_new_work = status != BLASMUX_OK;
    for (int i = 0; i < POLLS && status == BLASMUX_OK && !*is_empty; i++) {
        usleep(POLL_MICROSECONDS);
        status = query(&own->tail, is_empty);
    }
    return status;
}

/* Reading and writing take the same arguments. Neither blocks. */
#define RUN commands, copy->memory, CL_FALSE, offset, bytes, start, 0, NULL, NULL
#define RECTANGLE                                                                                  \
    commands, copy->memory, CL_FALSE, corner, host_corner, region, copy->pitch, 0,                 \
        copy->host_pitch, 0, copy->host, 0, NULL, NULL

static cl_int enqueue_run(cl_command_queue commands, const blasmux_copy *copy, size_t run,
                          size_t bytes, bool is_upload) {
    size_t offset = copy->offset + run * copy->pitch;
    char *start = (char *)copy->host + run * copy->host_pitch;
    return is_upload ? cl.EnqueueWriteBuffer(RUN) : cl.EnqueueReadBuffer(RUN);
}

/* A driver may limit a pitch to an int, or want the gap after the last run inside the buffer.
 * NVIDIA's silently puts a rectangle in the wrong place if it lies beyond 4 GiB. */
static size_t runs_in_rectangle(const blasmux_copy *copy) {
    if (copy->pitch > INT_MAX || copy->host_pitch > INT_MAX ||
        copy->offset + copy->count * copy->pitch > UINT32_MAX)
        return 0;
    return copy->count - (copy->offset + copy->count * copy->pitch > size_of_buffer(copy->memory));
}

static cl_int enqueue_copy(const struct queue *queue, const blasmux_copy *copy, bool is_upload) {
    cl_command_queue commands = queue->commands;
    if (copy->count == 1 || (copy->pitch == copy->width && copy->host_pitch == copy->width))
        return enqueue_run(commands, copy, 0, copy->width * copy->count, is_upload);
    const size_t corner[3] = {copy->offset}, host_corner[3] = {0};
    const size_t region[3] = {copy->width, runs_in_rectangle(copy), 1};
    cl_int code = CL_SUCCESS;
    if (region[1] > 0)
        code =
            is_upload ? cl.EnqueueWriteBufferRect(RECTANGLE) : cl.EnqueueReadBufferRect(RECTANGLE);
    for (size_t run = region[1]; run < copy->count && code == CL_SUCCESS; run++)
        code = enqueue_run(commands, copy, run, copy->width, is_upload);
    return code;
}

blasmux_status upload(void *queue, const blasmux_copy *copy) {
    return submit(queue, enqueue_copy(queue, copy, true), "copy to the device");
}

blasmux_status download(void *queue, const blasmux_copy *copy) {
    return submit(queue, enqueue_copy(queue, copy, false), "copy from the device");
}
