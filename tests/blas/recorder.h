/* A program's own xerbla_ and cblas_xerbla, which take note of what they are told. */
#ifndef BLAS_RECORDER_H
#define BLAS_RECORDER_H

#include "support/call.h"

#include <setjmp.h>

struct complaints {
    int count;
    int position;
    char routine[32];
    jmp_buf *escape; /* if set, the handlers do not return */
};

extern struct complaints complaints;

/* Makes the call, which must be refused once. `position` counts as Fortran does. */
void assert_refused(const struct blas_call *call, int position);

#endif
