/* Times queued work on the device's clock. */
#ifndef CLBLAST_TIMERS_H
#define CLBLAST_TIMERS_H

#include "queues.h"

blasmux_status start_timer(void *queue, int timer);
blasmux_status stop_timer(void *queue, int timer, double *seconds);

#endif
