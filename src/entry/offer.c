/* The entry point for calls that were caught on their way to another BLAS. */
#include "call/check.h"
#include "call/normalise.h"
#include "cpu/loan.h"
#include "platform/system.h"
#include "registry/lifetime.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "report/log.h"
#include "report/message.h"
#include "select/route.h"

static void place(blasmux_call call, struct loan *loan) {
    normalise(&call);
    loan->stays = is_trivial(&call);
    if (loan->stays) {
        remember_call(&call, DEFAULT_CPU, BLASMUX_REASON_TRIVIAL);
        return;
    }
    current_loan = loan;
    blasmux_status status = route(&call);
    current_loan = NULL;
    if (status != BLASMUX_OK)
        exit_with_message();
}

static void note(const blasmux_call *call, const struct loan *loan) {
    if (settings.log)
        log_call(call, seconds_now() - loan->start);
}

enum verdict blasmux_offer(const blasmux_call *call, struct loan *loan) {
    if (check_call(call).position)
        return OFFER_INVALID;
    if (loan->is_forked)
        lifetime_note_fork();
    loan->start = seconds_now();
    place(*call, loan);
    if (last_call.backend == DEFAULT_CPU)
        last_call.backend = PROGRAM_CPU;
    if (loan->stays)
        return OFFER_DECLINED;
    note(call, loan);
    return OFFER_TAKEN;
}

void blasmux_note_declined(const blasmux_call *call, const struct loan *loan) {
    note(call, loan);
}
