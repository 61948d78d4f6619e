/* Row-major level-2 calls whose matrix appears conjugated once it is read in column-major order. */
#ifndef CALL_CONJUGATE_H
#define CALL_CONJUGATE_H

#include <blasmux/backend.h>

/* Has `run` compute the conjugate of the whole equation, and conjugates the result back. */
blasmux_status run_conjugated(blasmux_call *call, blasmux_status (*run)(const blasmux_call *));

#endif
