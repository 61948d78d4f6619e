/* Queues, events and copies, as <blasmux/backend.h> describes them. */
#ifndef CLBLAST_QUEUES_H
#define CLBLAST_QUEUES_H

#include "buffers.h"

struct queue {
    struct device *device;
    cl_command_queue commands;
    struct scratch padding;   /* for CLBlast's padded copies of the operands of gemm */
    struct scratch workspace; /* for the full matrices of level3.c */
};

blasmux_status create_queue(void *device, void **queue);
blasmux_status finish(void *queue);
void trim(void *queue);

blasmux_status create_event(void *device, void **event);
blasmux_status record(void *queue, void *event);
blasmux_status wait_for(void *queue, void *event);
blasmux_status query(void *event, bool *done);

blasmux_status upload(void *queue, const blasmux_copy *copy);
blasmux_status download(void *queue, const blasmux_copy *copy);

/* Checks the code of a command just queued and starts it, which a driver need not do unasked. */
blasmux_status submit(const struct queue *queue, int code, const char *action);

#endif
