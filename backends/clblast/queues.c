/* Queues, events and copies. */
#include "queues.h"

#include <stdlib.h>

/* Padding can make the scratch of a thin product many times its operands, which the core does not
 * see. This keeps its two compute queues within their half of the 2 GiB allowed between calls. */
enum { KEPT_SCRATCH_BYTES = 512 << 20 };

/* An OpenCL event belongs to one command, so each `record` replaces it. */
struct event {
    cl_event marker;
};

blasmux_status submit(const struct queue *queue, int code, const char *action) {
    return check(code == CL_SUCCESS ? cl.Flush(queue->commands) : code, action);
}

blasmux_status create_queue(void *device, void **queue) {
    struct queue *created = calloc(1, sizeof *created);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    if (created) {
        created->device = device;
        created->commands =
            cl.CreateCommandQueue(created->device->context, created->device->id, 0, &code);
    }
    if (code == CL_SUCCESS)
        *queue = created;
    else
        free(created);
    return check(code, "create a queue");
}

/* Once queued work has failed, nothing promises that the device works, whatever the code. */
static blasmux_status check_outcome(cl_int code) {
    if (check(code, "complete its work") == BLASMUX_OK)
        return BLASMUX_OK;
    return host->fail(BLASMUX_DEVICE_FAILED, "%s", host->message());
}

blasmux_status finish(void *queue) {
    const struct queue *own = queue;
    cl_int code = cl.Finish(own->commands);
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

blasmux_status record(void *queue, void *event) {
    const struct queue *own = queue;
    struct event *target = event;
    cl_event marker;
    cl_int code = cl.EnqueueMarkerWithWaitList(own->commands, 0, NULL, &marker);
    if (code == CL_SUCCESS) {
        if (target->marker)
            cl.ReleaseEvent(target->marker);
        target->marker = marker;
    }
    return submit(own, code, "record an event");
}

blasmux_status wait_for(void *queue, void *event) {
    const struct queue *own = queue;
    const struct event *awaited = event;
    if (!awaited->marker)
        return BLASMUX_OK;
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

/* Reading and writing take the same arguments. Neither blocks. */
#define RUN commands, copy->memory, CL_FALSE, copy->offset, bytes, copy->host, 0, NULL, NULL
#define RECTANGLE                                                                                  \
    commands, copy->memory, CL_FALSE, corner, host_corner, region, copy->pitch, 0,                 \
        copy->host_pitch, 0, copy->host, 0, NULL, NULL

static cl_int enqueue_copy(const struct queue *queue, const blasmux_copy *copy, bool is_upload) {
    cl_command_queue commands = queue->commands;
    if (copy->count == 1 || (copy->pitch == copy->width && copy->host_pitch == copy->width)) {
        size_t bytes = copy->width * copy->count;
        return is_upload ? cl.EnqueueWriteBuffer(RUN) : cl.EnqueueReadBuffer(RUN);
    }
    const size_t corner[3] = {copy->offset}, host_corner[3] = {0};
    const size_t region[3] = {copy->width, copy->count, 1};
    return is_upload ? cl.EnqueueWriteBufferRect(RECTANGLE) : cl.EnqueueReadBufferRect(RECTANGLE);
}

blasmux_status upload(void *queue, const blasmux_copy *copy) {
    return submit(queue, enqueue_copy(queue, copy, true), "copy to the device");
}

blasmux_status download(void *queue, const blasmux_copy *copy) {
    return submit(queue, enqueue_copy(queue, copy, false), "copy from the device");
}
