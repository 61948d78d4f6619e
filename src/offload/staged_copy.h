/* A copy between ordinary memory and a program's buffer, through the engine's rings and threads. */
#ifndef OFFLOAD_STAGED_COPY_H
#define OFFLOAD_STAGED_COPY_H

#include "offload/engine.h"

/* The engine moves whole floats. */
static inline bool can_stage(const blasmux_copy *copy) {
    return ((uintptr_t)copy->host | copy->host_pitch | copy->offset | copy->pitch | copy->width) %
               sizeof(float) ==
           0;
}

/* Inside device_enter. It waits for the copy, and knows nothing of the program's queues. */
blasmux_status staged_copy(struct device *device, const blasmux_copy *copy,
                           enum direction direction);

#endif
