/* The general road from the Fortran and CBLAS entry points. */
#include "entry/entry.h"

#include "call/dispatch.h"
#include "entry/xerbla.h"
#include "report/message.h"

#include <blasmux/blas64.h>
#include <blasmux/fortran.h>

/* These interfaces cannot return an error, and going on with a wrong result would be worse. */
static void compute_or_exit(const blasmux_call *call) {
    if (dispatch(call) != BLASMUX_OK)
        exit_with_message();
}

static blasmux_status run_on_cpu(const blasmux_call *call) {
    cpu_run(call);
    return BLASMUX_OK;
}

/* Below level 3, a call that missed the short cut only for needing the core's help needs no route.
 */
static void compute_narrow(const blasmux_call *call) {
    if (level_of(call) == 3 || !suits_short_cut(call)) {
        compute_or_exit(call);
        return;
    }
    blasmux_call plain = *call;
    if (settle_or_run(&plain, normalise(&plain), run_on_cpu) != BLASMUX_OK)
        exit_with_message();
    remember_call(call, DEFAULT_CPU, BLASMUX_REASON_LOW_LEVEL);
}

static int fortran_position(const blasmux_call *call, struct bad_argument bad) {
    return has_trait(call, MATRIX_COPY) ? bad.position : bad.position - 1;
}

void enter_from_fortran(const blasmux_call *call, const char *name) {
    struct bad_argument bad = check_call(call);
    if (bad.position)
        report_to_xerbla(name, fortran_position(call, bad), false);
    else
        compute_narrow(call);
}

void enter_from_cblas(const blasmux_call *call, const char *name) {
    struct bad_argument bad = check_call(call);
    if (bad.position)
        report_to_cblas_xerbla(name, bad.position, bad.name, false);
    else
        compute_narrow(call);
}

/* No product of two such numbers overflows 32 bits. */
static bool is_modest(const blasmux_call *call) {
    enum { LIMIT = 1 << 15 };
    return (uint64_t)(call->m | call->n | call->k | call->kl | call->ku | call->a.stride |
                      call->b.stride | call->c.stride | call->x.stride | call->y.stride) < LIMIT;
}

void enter_wide(const blasmux_call *call, const char *name, bool is_cblas) {
    struct bad_argument bad = check_call(call);
    blasmux_call column_major = *call;
    if (bad.position && is_cblas)
        report_to_cblas_xerbla(name, bad.position, bad.name, true);
    else if (bad.position)
        report_to_xerbla(name, fortran_position(call, bad), true);
    else if (!is_modest(call) || !takes_short_cut(&column_major))
        compute_or_exit(call);
    else if (!runs_on_small(&column_major))
        cpu_run(&column_major);
}

static bool is_same_letter(const char *first, const char *second) {
    char upper = fortran_option(first);
    return *first == *second || (upper >= 'A' && upper <= 'Z' && upper == fortran_option(second));
}

int lsame_(const char *first, const char *second) {
    return is_same_letter(first, second);
}

int64_t lsame_64_(const char *first, const char *second) {
    return is_same_letter(first, second);
}
