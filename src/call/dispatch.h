/* The one road that every valid call takes, unless it is small enough for the short cut. */
#ifndef CALL_DISPATCH_H
#define CALL_DISPATCH_H

#include <blasmux/backend.h>

/* Computes a valid call on host memory. Fails only if there is no CPU BLAS, or under
 * BLASMUX_STRICT. */
blasmux_status dispatch(const blasmux_call *call);

#endif
