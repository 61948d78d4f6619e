/* What the generated entry points are made of. */
#ifndef ENTRY_ENTRY_H
#define ENTRY_ENTRY_H

#include "call/normalise.h"
#include "call/rules.h"
#include "cpu/cpu.h"
#include "cpu/library_calls.h"
#include "cpu/overrun.h"
#include "cpu/small.h"
#include "entry/options.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "select/small.h"

/* The general road: report a bad argument under the routine's `name`, or compute. */
void enter_from_fortran(const blasmux_call *call, const char *name);
void enter_from_cblas(const blasmux_call *call, const char *name);

/* Both roads, for either interface with 64-bit integers. */
void enter_wide(const blasmux_call *call, const char *name, bool is_cblas);

/* Asked before the arguments are checked, since positive sizes make that check shorter. */
ALWAYS_INLINE bool suits_short_cut(const blasmux_call *call) {
    return LIKELY(short_cut_is_open()) && !is_trivial(call) &&
           (level_of(call) < 3 || LIKELY(is_small(call)));
}

/* Whether a valid call that suits it can go straight to the CPU, with no lock, allocation or clock.
 * If so, the call is left in column-major form. */
ALWAYS_INLINE bool enters_short_cut(blasmux_call *call) {
    if (UNLIKELY(to_column_major(call) || (!has_trait(call, IN_CORE) && !library_is_right(call)) ||
                 library_overruns(call)))
        return false;
    remember_call(call, DEFAULT_CPU, default_reason(call));
    return true;
}

/* Both steps, for a call that is known to be valid. */
ALWAYS_INLINE bool takes_short_cut(blasmux_call *call) {
    return suits_short_cut(call) && enters_short_cut(call);
}

/* On the short cut: computes the call if the back end for small calls wins it. A batch is only
 * recorded, since cpu_run hands over its products. */
ALWAYS_INLINE bool runs_on_small(const blasmux_call *call) {
    if (!small_wins(call))
        return false;
    remember_call(call, small_backend.number, BLASMUX_REASON_SMALL);
    if (is_batch(call))
        return false;
    small_compute(call);
    return true;
}

/* By value, so that the entry point's own description can stay in registers. */
ALWAYS_INLINE void run_in_core(blasmux_call call) {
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
