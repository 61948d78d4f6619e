/* The one road that every valid call takes, unless it is small enough for the short cut. */
#ifndef CALL_DISPATCH_H
#define CALL_DISPATCH_H

#include <blasmux/backend.h>

/* Computes a valid call on host memory. Fails only if there is no CPU BLAS, or under
 * BLASMUX_STRICT. */
blasmux_status dispatch(const blasmux_call *call);

struct choice;

/* The same in two steps, for a caller that can lend its operands only briefly. The first needs no
 * operand, and does all loading and starting. If it succeeds, the second must follow. */
blasmux_status dispatch_choose(blasmux_call call, struct choice *choice);
blasmux_status dispatch_as(const blasmux_call *call, const struct choice *choice);

/* The middle of that road: computes a normalised call on host memory, with `run` for whatever is
 * not trivial. `is_conjugated` is what `normalise` returned. */
blasmux_status settle_or_run(blasmux_call *call, bool is_conjugated,
                             blasmux_status (*run)(const blasmux_call *));

#endif
