/* The general road from the Fortran and CBLAS entry points. */
#include "entry/entry.h"

#include "call/dispatch.h"
#include "entry/xerbla.h"
#include "report/message.h"

#include <blasmux/blas64.h>
#include <blasmux/fortran.h>

static blasmux_status run_on_cpu(const blasmux_call *call) {
    cpu_run(call);
    return BLASMUX_OK;
}

/* Whether the call missed the short cut only for wanting the core's help. */
static bool needs_no_route(const blasmux_call *call) {
    return short_cut_is_open() && level_of(call) < 3 && fits_32_bits(call);
}

/* These interfaces cannot return an error, and going on with a wrong result would be worse. */
static void compute_or_exit(blasmux_call *call) {
    blasmux_status status = BLASMUX_OK;
    if (needs_no_route(call)) {
        remember_call(call, DEFAULT_CPU, BLASMUX_REASON_LOW_LEVEL);
        status = settle_or_run(call, normalise(call), run_on_cpu);
    } else {
        status = dispatch(call);
    }
    if (status != BLASMUX_OK)
        exit_with_message();
}

void enter_from_fortran(blasmux_call *call, const char *name, bool is_wide) {
    int position = check_call(call).position;
    if (position)
        report_to_xerbla(name, has_trait(call, MATRIX_COPY) ? position : position - 1, is_wide);
    else
        compute_or_exit(call);
}

void enter_from_cblas(blasmux_call *call, const char *name, bool is_wide) {
    struct bad_argument bad = check_call(call);
    if (bad.position)
        report_to_cblas_xerbla(name, bad.position, bad.name, is_wide);
    else
        compute_or_exit(call);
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
