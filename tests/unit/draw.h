/* Seeded level-3 calls without memory, for the pure parts of the core. */
#ifndef UNIT_DRAW_H
#define UNIT_DRAW_H

#include "call/sample.h"

/* Any routine, precision and options, with sizes log-uniform from 1 to `largest`. */
blasmux_call draw_call(uint64_t *seed, double largest);

#endif
