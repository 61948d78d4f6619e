/* A program's own xerbla_ and cblas_xerbla, which take note of what they are told. */
#include "recorder.h"

#include "support/test.h"

#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <stdio.h>
#include <string.h>

struct complaints complaints;

static void record(const char *routine, size_t length, int position) {
    complaints.count++;
    complaints.position = position;
    snprintf(complaints.routine, sizeof complaints.routine, "%.*s", (int)length, routine);
    if (complaints.escape)
        longjmp(*complaints.escape, 1);
}

void xerbla_(const char *routine, const int *position, size_t routine_length) {
    record(routine, routine_length, *position);
}

void cblas_xerbla(int position, const char *routine, const char *format, ...) {
    (void)format;
    record(routine, strlen(routine), position);
}

void assert_refused(const struct blas_call *call, int position) {
    bool always_has_layout = call->routine == BLASMUX_OMATCOPY || call->routine == BLASMUX_IMATCOPY;
    position += call->interface != FORTRAN && !always_has_layout;
    complaints = (struct complaints){0};
    call_blas(call);
    if (complaints.count != 1 || complaints.position != position) {
        call_print(call);
        fail_msg("%d complaints, the last about parameter %d; expected one about %d",
                 complaints.count, complaints.position, position);
    }
    assert_int_equal(strncmp(complaints.routine, "cblas_", 6) == 0, call->interface != FORTRAN);
}
