/* BLAS calls on buffers. */
#ifndef BUFFERS_ROUTINES_H
#define BUFFERS_ROUTINES_H

#include <blasmux/backend.h>

/* For a call as the program made it, with a blasmux_buffer as each operand's base. The call
 * may be changed. */
blasmux_status run_on_buffers(blasmux_queue *queue, blasmux_call *call);

#endif
