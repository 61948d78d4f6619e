/* Row-major level-2 calls whose matrix appears conjugated once it is read in column-major order. */
#ifndef CALL_CONJUGATE_H
#define CALL_CONJUGATE_H

#include <blasmux/backend.h>

/* Has `run` compute the conjugate of the whole equation, and conjugates the result back. */
blasmux_status run_conjugated(blasmux_call *call, blasmux_status (*run)(const blasmux_call *));

/* Rewrites such a call at level 3, where it needs no copies. False if there is no such form: for a
 * band, a packed matrix or an increment below 1. */
bool conjugated_as_level_3(const blasmux_call *call, blasmux_call *product);

#endif
