/* Takes a call to the back end that was named, or to the one predicted to be fastest. */
#ifndef SELECT_ROUTE_H
#define SELECT_ROUTE_H

#include <blasmux/backend.h>

/* Computes a column-major call that is not trivial, and records where it ran and why. Fails only
 * under BLASMUX_STRICT. */
blasmux_status route(const blasmux_call *call);

#endif
