/* What the generated entry points are made of. */
#ifndef ENTRY_ENTRY_H
#define ENTRY_ENTRY_H

#include "call/normalise.h"
#include "call/rules.h"
#include "call/trivial.h"
#include "cpu/cpu.h"
#include "cpu/library_calls.h"
#include "cpu/small.h"
#include "cpu/wide.h"
#include "entry/options.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "select/small.h"

/* The general road: report a bad argument under the routine's `name`, or compute. The call may be
 * changed. `is_wide` is for the entry points with 64-bit integers. */
void enter_from_fortran(blasmux_call *call, const char *name, bool is_wide);
void enter_from_cblas(blasmux_call *call, const char *name, bool is_wide);

/* While the short cut is open: whether a call can go straight to the CPU, with no lock, allocation
 * or clock. Asked before the arguments are checked, since positive sizes make that check shorter.
 */
ALWAYS_INLINE bool suits_short_cut(const blasmux_call *call) {
    return !is_trivial(call) && (level_of(call) < 3 || LIKELY(is_small(call)));
}

/* Puts a valid call that suits it into column-major form. Returns what transpose_call does. */
ALWAYS_INLINE bool enter_short_cut(blasmux_call *call) {
    remember_call(call, DEFAULT_CPU, default_reason(call));
    return to_column_major(call);
}

/* While the short cut is open: takes a valid call if it is trivial, and puts it into column-major
 * form. Its value is 0, and at most its output is left to scale. */
ALWAYS_INLINE bool ends_at_once(blasmux_call *call) {
    if (!is_trivial(call) || call->routine == BLASMUX_SDSDOT || is_batch(call))
        return false;
    remember_call(call, DEFAULT_CPU, BLASMUX_REASON_TRIVIAL);
    to_column_major(call);
    return true;
}

ALWAYS_INLINE void run_on_small(const blasmux_call *call) {
    remember_call(call, small_backend.number, BLASMUX_REASON_SMALL);
    if (!is_batch(call))
        small_compute(call);
}

/* On the short cut: computes the call if the back end for small calls wins it. A batch is only
 * recorded, since cpu_run hands over its products. */
ALWAYS_INLINE bool runs_on_small(const blasmux_call *call) {
    if (!small_wins(call))
        return false;
    run_on_small(call);
    return !is_batch(call);
}

/* By value, so that the entry point's own description can stay in registers. */
ALWAYS_INLINE void run_in_core(blasmux_call call) {
    to_column_major(&call);
    cpu_run(&call);
}

/* Keeps the call before it from becoming a jump. For one with arguments on the stack, the compiler
 * would first copy them all, on the short cut too. */
ALWAYS_INLINE void prevent_tail_call(void) {
    atomic_signal_fence(memory_order_seq_cst);
}

ALWAYS_INLINE CBLAS_INDEX cblas_index(int64_t from_one) {
    return from_one > 0 ? (CBLAS_INDEX)(from_one - 1) : 0;
}

#endif
