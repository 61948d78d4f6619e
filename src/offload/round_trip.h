/* Levels 1 and 2 on a named device: copy everything in, compute, copy the outputs out. */
#ifndef OFFLOAD_ROUND_TRIP_H
#define OFFLOAD_ROUND_TRIP_H

#include "offload/engine.h"

/* The call as the device will see it, with dense operands. Returns the bytes that they take. */
size_t round_trip_call(const blasmux_call *call, blasmux_call *on_device);

/* Writes nothing to the caller's memory unless it succeeds. */
blasmux_status round_trip(struct engine *engine, const blasmux_call *call, size_t limit);

#endif
