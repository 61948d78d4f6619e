/* What the generated entry points of the library that `blasmux run` preloads are made of. One
 * function serves both widths of integer, since either takes a whole register or stack slot. */
#ifndef SHIM_SHIM_H
#define SHIM_SHIM_H

#include "cpu/loan.h"
#include "entry/options.h"
#include "select/small.h"
#include "shim/binding.h"

/* Whether a back end may be named or a log kept, in which case the core sees small calls too. */
extern INTERNAL atomic_bool offers_small_calls;

ALWAYS_INLINE bool is_worth_offering(const struct binding *binding, const blasmux_call *call) {
    return !binding->is_blasmux && (offers_small_calls || !is_small(call));
}

/* OFFER_INVALID also stands for any other call that is to be passed on with no more ado. */
enum verdict offer(const struct binding *binding, const blasmux_call *call, struct loan *loan);
void note_declined(const blasmux_call *call, const struct loan *loan);

/* Generated: hands a call to a Fortran function of the program's BLAS. */
void call_sibling(void *function, bool is_wide, const blasmux_call *call);

ALWAYS_INLINE int64_t fortran_integer(const struct binding *binding, const void *address) {
    return binding->is_wide ? *(const int64_t *)address : *(const int *)address;
}

ALWAYS_INLINE int64_t cblas_integer(const struct binding *binding, intptr_t slot) {
    return binding->is_wide ? slot : (int)slot;
}

#endif
