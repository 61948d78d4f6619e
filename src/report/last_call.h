/* Where each thread's latest call ran, and why. */
#ifndef REPORT_LAST_CALL_H
#define REPORT_LAST_CALL_H

#include "call/call.h"

/* In place of an index into the registry: the CPU back end, and under `blasmux run` the BLAS that
 * the program brought. */
enum { DEFAULT_CPU = BLASMUX_MAX_BACKENDS, PROGRAM_CPU };

/* Packed, so that the short cut records it with one store. */
struct last_call {
    uint8_t routine_from_one; /* 0 before the thread's first call */
    uint8_t precision, backend, reason;
};

extern INTERNAL FAST_THREAD_LOCAL struct last_call last_call;

ALWAYS_INLINE struct last_call placed(const blasmux_call *call, int backend,
                                      blasmux_reason reason) {
    return (struct last_call){(uint8_t)(call->routine + 1), (uint8_t)call->precision,
                              (uint8_t)backend, (uint8_t)reason};
}

ALWAYS_INLINE void remember_call(const blasmux_call *call, int backend, blasmux_reason reason) {
    last_call = placed(call, backend, reason);
}

const char *reason_text(blasmux_reason reason);
blasmux_call_report report_of(struct last_call call);

#endif
