/* The back end for small level-3 calls: which calls it takes, and handing one over. */
#ifndef CPU_SMALL_H
#define CPU_SMALL_H

#include "call/call.h"

#include <stdatomic.h>

/* Written once, with the limits last, so that a thread that sees a limit sees all the rest. */
struct small_backend {
    int number;
    struct small_limits {
        _Atomic int size;
        _Atomic int volume;
    } when_named;
    struct small_slot {
        blasmux_small_kernel *kernel;
        struct small_limits limits;
    } slots[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT];
};

extern INTERNAL struct small_backend small_backend;

/* For the registry. There can be only one such back end. */
blasmux_status small_adopt(const blasmux_backend *backend, int number);

ALWAYS_INLINE const struct small_slot *small_slot_of(const blasmux_call *call) {
    return &small_backend.slots[is_batch(call) ? BLASMUX_GEMM : call->routine][call->precision];
}

ALWAYS_INLINE bool has_sizes_within(const blasmux_call *call, int limit) {
    const struct traits *traits = &TRAITS[call->routine];
    return LIKELY(call->n <= limit) && LIKELY(!traits->has_m || call->m <= limit) &&
           LIKELY(!traits->has_k || call->k <= limit);
}

/* The order of a symmetric or triangular A is always bound by the limit on sizes. */
ALWAYS_INLINE bool is_within(const blasmux_call *call, const struct small_limits *limits) {
    int size = atomic_load_explicit(&limits->size, memory_order_acquire);
    if (LIKELY(has_sizes_within(call, size)))
        return true;
    int64_t area, volume;
    return !__builtin_mul_overflow(output_rows(call), call->n, &area) &&
           !__builtin_mul_overflow(area, depth_of(call), &volume) &&
           volume <= atomic_load_explicit(&limits->volume, memory_order_acquire) &&
           (TRAITS[call->routine].has_k || depth_of(call) <= size);
}

/* For a column-major call that is not trivial, as are the functions below. */
ALWAYS_INLINE bool small_wins(const blasmux_call *call) {
    return level_of(call) == 3 && is_within(call, &small_slot_of(call)->limits);
}

/* Whether it takes a call that stays on the CPU, given the back end that is named. */
bool small_is_chosen(const blasmux_call *call);

/* The back end to report for a call that cpu_run has computed. This one may be trivial. */
int cpu_place(const blasmux_call *call);

/* Not for a whole batch. */
ALWAYS_INLINE void small_compute(const blasmux_call *call) {
    blasmux_small_call brief;
    brief.side = call->side;
    brief.uplo = call->uplo;
    brief.transa = call->transa;
    brief.transb = call->transb;
    brief.diag = call->diag;
    brief.m = (int)call->m;
    brief.n = (int)call->n;
    brief.k = (int)call->k;
    brief.alpha = (blasmux_scalar){call->alpha.re, call->alpha.im};
    brief.beta = (blasmux_scalar){call->beta.re, call->beta.im};
    brief.a = address_of(call->a, call->precision);
    brief.b = address_of(call->b, call->precision);
    brief.c = address_of(call->c, call->precision);
    brief.lda = call->a.stride;
    brief.ldb = call->b.stride;
    brief.ldc = call->c.stride;
    small_slot_of(call)->kernel(&brief);
}

#endif
