/* Queues, events and copies, as <blasmux/backend.h> describes them. */
#ifndef CLBLAST_QUEUES_H
#define CLBLAST_QUEUES_H

#include "buffers.h"

#include <stdatomic.h>

/* An OpenCL event belongs to one command, so each `record` replaces it. */
struct event {
    cl_event marker;
};

struct queue {
    struct device *device;
    cl_command_queue commands;
    bool is_wrapped, has_profiling;
    atomic_bool is_shared; /* the program has `commands`, and may add work unseen */
    bool has_new_work;     /* since `tail` was recorded, or the queue finished */
    struct event tail, marks[BLASMUX_TIMERS][2];
    struct scratch padding;   /* for CLBlast's padded copies of the operands of gemm */
    struct scratch workspace; /* for the full matrices of level3.c */
};

blasmux_status create_queue(void *device, void **queue);
blasmux_status wrap_queue(void **device, int *index, void *native, void **queue);
void destroy_queue(void *queue);
void *native_queue(void *queue);
blasmux_status is_idle(void *queue, bool *is_empty);
blasmux_status finish(void *queue);
void trim(void *queue);

blasmux_status create_event(void *device, void **event);
void destroy_event(void *event);
blasmux_status record(void *queue, void *event);
blasmux_status wait_for(void *queue, void *event);
blasmux_status query(void *event, bool *done);

blasmux_status upload(void *queue, const blasmux_copy *copy);
blasmux_status download(void *queue, const blasmux_copy *copy);

/* Checks the code of a command just queued and starts it, which a driver need not do unasked. */
blasmux_status submit(struct queue *queue, int code, const char *action);

#endif
