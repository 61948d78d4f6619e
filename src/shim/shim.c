/* Offers a call to the core, with the program's BLAS on loan. */
#include "shim/shim.h"

#include "report/message.h"
#include "shim/core.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* True until the environment has been read, since another library's initialiser may call first. */
atomic_bool offers_small_calls = true;

/* Some libraries' CBLAS functions call their Fortran ones, which leads here a second time. */
static FAST_THREAD_LOCAL bool is_inside_call;

static core_slot offer_slot, note_slot;
static bool is_forked;

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static void note_fork(void) {
    is_forked = true;
}

__attribute__((constructor)) static void start(void) {
    pthread_atfork(NULL, NULL, note_fork);
    offers_small_calls = is_set("BLASMUX_LOG") || is_set("BLASMUX_BACKEND");
}

static bool compute_part(const void *lender, const blasmux_call *part) {
    const struct binding *binding = lender;
    void *function = sibling_of(binding, name_of(part));
    if (function)
        call_sibling(function, binding->is_wide, part);
    return function;
}

static bool has_core(void) {
    static atomic_bool has_failed;
    if (offer_slot || (!has_failed && core_look_up(&offer_slot, "blasmux_offer")))
        return true;
    if (!atomic_exchange(&has_failed, true))
        say("%s; every call stays with the program's own BLAS", blasmux_error_message());
    return false;
}

enum verdict offer(const struct binding *binding, const blasmux_call *call, struct loan *loan) {
    if (is_inside_call)
        return OFFER_INVALID;
    int saved_errno = errno;
    is_inside_call = true;
    *loan = (struct loan){binding, compute_part, binding->threads, .is_forked = is_forked};
    enum verdict verdict =
        has_core() ? ((__typeof__(blasmux_offer) *)offer_slot)(call, loan) : OFFER_INVALID;
    /* The handler of a bad argument need not return, so nothing may be left to undo. */
    is_inside_call = verdict == OFFER_DECLINED;
    errno = saved_errno;
    return verdict;
}

void note_declined(const blasmux_call *call, const struct loan *loan) {
    is_inside_call = false;
    ((__typeof__(blasmux_note_declined) *)core_function(&note_slot, "blasmux_note_declined"))(call,
                                                                                              loan);
}
