/* Takes a call to the back end that was named, or to the one predicted to be fastest. */
#ifndef SELECT_ROUTE_H
#define SELECT_ROUTE_H

#include "select/automatic.h"

/* Computes a column-major call that is not trivial, and records where it ran and why. Fails only
 * under BLASMUX_STRICT. */
blasmux_status route(const blasmux_call *call);

/* The same in two steps. The first may start a device but touches no operand, and its choice must
 * go to the second exactly once. */
blasmux_status route_choose(const blasmux_call *call, struct choice *choice);
blasmux_status route_as(const blasmux_call *call, struct choice choice);

#endif
