/* The general road from the Fortran and CBLAS entry points. */
#include "entry/entry.h"

#include "call/dispatch.h"
#include "entry/xerbla.h"
#include "report/message.h"

#include <blasmux/fortran.h>

/* These interfaces cannot return an error, and going on with a wrong result would be worse. */
static void compute_or_exit(const blasmux_call *call) {
    if (dispatch(call) != BLASMUX_OK)
        exit_with_message();
}

void enter_from_fortran(const blasmux_call *call, const char *name) {
    int position = check_call(call).position;
    if (position)
        report_to_xerbla(name, has_trait(call, MATRIX_COPY) ? position : position - 1);
    else
        compute_or_exit(call);
}

void enter_from_cblas(const blasmux_call *call, const char *name) {
    struct bad_argument bad = check_call(call);
    if (bad.position)
        report_to_cblas_xerbla(name, bad.position, bad.name);
    else
        compute_or_exit(call);
}

int lsame_(const char *first, const char *second) {
    char upper = fortran_option(first);
    return *first == *second || (upper >= 'A' && upper <= 'Z' && upper == fortran_option(second));
}
