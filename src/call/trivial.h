/* Calls with no product to compute, settled once so that they mean the same on every back end. */
#ifndef CALL_TRIVIAL_H
#define CALL_TRIVIAL_H

#include <blasmux/backend.h>

/* For a column-major call on host memory of which is_trivial holds. */
void settle_trivial(const blasmux_call *call);

#endif
