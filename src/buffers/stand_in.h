/* The CPU's way with a call on buffers: in place on the CPU device, and on copies for any other. */
#ifndef BUFFERS_STAND_IN_H
#define BUFFERS_STAND_IN_H

#include <blasmux/backend.h>

/* Inside begin_queue, for a normalised call on the device's memory. It waits for the result. */
blasmux_status stand_in(blasmux_queue *queue, blasmux_call *call, bool is_conjugated);

#endif
