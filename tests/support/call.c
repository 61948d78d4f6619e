/* Turns a description into a call by the public prototypes. */
#include "support/call.h"

#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A letter that is no option gives a number that is none. */
static int cblas_option(char letter, const char *letters, int first) {
    return first + (int)(strchrnul(letters, letter) - letters);
}

#define JOIN_EXPANDED(first, second) first##second
#define JOIN(first, second) JOIN_EXPANDED(first, second)
#define NAME(stem) SPELL(LETTER, stem)

#define SIDE OPTION(side, "LR", CblasLeft)
#define UPLO OPTION(uplo, "UL", CblasUpper)
#define TRANSA OPTION(transa, "NTCR", CblasNoTrans)
#define TRANSB OPTION(transb, "NTCR", CblasNoTrans)
#define DIAG OPTION(diag, "NU", CblasNonUnit)
#define M INT(m)
#define N INT(n)
#define K INT(k)
#define ALPHA SCALAR(alpha)
#define BETA SCALAR(beta)
#define REAL_ALPHA REAL_SCALAR(alpha)
#define REAL_BETA REAL_SCALAR(beta)
#define A call->a, INT(lda)
#define B call->b, INT(ldb)
#define C call->c, INT(ldc)
#define X call->x, INT(incx)
#define Y call->y, INT(incy)

#define LETTER s
#define REAL float
#define ELEMENT float
#define IS_COMPLEX 0
#define REAL_RESULT s
#include "support/call_typed.h"

#define LETTER d
#define REAL double
#define ELEMENT double
#define IS_COMPLEX 0
#define REAL_RESULT d
#include "support/call_typed.h"

#define LETTER c
#define REAL float
#define ELEMENT float complex
#define IS_COMPLEX 1
#define REAL_RESULT sc
#define REAL_FACTOR cs
#include "support/call_typed.h"

#define LETTER z
#define REAL double
#define ELEMENT double complex
#define IS_COMPLEX 1
#define REAL_RESULT dz
#define REAL_FACTOR zd
#include "support/call_typed.h"

double complex call_blas(const struct blas_call *call) {
    static double complex (*const CALLERS[][4])(const struct blas_call *) = {
        {call_fortran_s, call_fortran_d, call_fortran_c, call_fortran_z},
        {call_cblas_s, call_cblas_d, call_cblas_c, call_cblas_z}};
    return CALLERS[call->interface != FORTRAN][call->precision](call);
}

#define REAL_ONLY(routine) [BLASMUX_##routine] = {#routine, true, false}
#define COMPLEX_ONLY(routine) [BLASMUX_##routine] = {#routine, false, true}
#define BOTH(routine) [BLASMUX_##routine] = {#routine, true, true}

/* clang-format off */
static const struct {
    const char *name;
    bool has_real, has_complex;
} ROUTINES[BLASMUX_ROUTINE_COUNT] = {
    BOTH(ROTG), BOTH(SWAP), BOTH(SCAL), BOTH(COPY), BOTH(AXPY), BOTH(AXPBY), BOTH(NRM2), BOTH(ASUM),
    BOTH(IAMAX), BOTH(GEMV), BOTH(GBMV), BOTH(TRMV), BOTH(TBMV), BOTH(TPMV), BOTH(TRSV), BOTH(TBSV),
    BOTH(TPSV), BOTH(OMATCOPY), BOTH(IMATCOPY), BOTH(GEMM), BOTH(GEMMTR), BOTH(SYMM), BOTH(SYRK),
    BOTH(SYR2K), BOTH(TRMM), BOTH(TRSM),
    REAL_ONLY(DOT), REAL_ONLY(SYMV), REAL_ONLY(SBMV), REAL_ONLY(SPMV), REAL_ONLY(GER),
    REAL_ONLY(SYR), REAL_ONLY(SPR), REAL_ONLY(SYR2), REAL_ONLY(SPR2),
    COMPLEX_ONLY(SCAL_REAL), COMPLEX_ONLY(DOTU), COMPLEX_ONLY(DOTC), COMPLEX_ONLY(HEMV),
    COMPLEX_ONLY(HBMV), COMPLEX_ONLY(HPMV), COMPLEX_ONLY(GERU), COMPLEX_ONLY(GERC),
    COMPLEX_ONLY(HER), COMPLEX_ONLY(HPR), COMPLEX_ONLY(HER2), COMPLEX_ONLY(HPR2),
    COMPLEX_ONLY(HEMM), COMPLEX_ONLY(HERK), COMPLEX_ONLY(HER2K),
};
/* clang-format on */

bool routine_exists(blasmux_routine routine, blasmux_precision precision) {
    return blasmux_is_complex(precision) ? ROUTINES[routine].has_complex
                                         : ROUTINES[routine].has_real;
}

void call_print(const struct blas_call *call) {
    static const char *const INTERFACES[] = {"Fortran", "column-major", "row-major"};
    fprintf(stderr,
            "%s %c%s%s side=%.1s uplo=%.1s transa=%.1s transb=%.1s diag=%.1s m=%d n=%d k=%d "
            "alpha=(%g,%g) beta=(%g,%g) lda=%d ldb=%d ldc=%d incx=%d incy=%d\n",
            INTERFACES[call->interface], "SDCZ"[call->precision], ROUTINES[call->routine].name,
            call->by_alias ? " by its alias" : "", &call->side, &call->uplo, &call->transa,
            &call->transb, &call->diag, call->m, call->n, call->k, creal(call->alpha),
            cimag(call->alpha), creal(call->beta), cimag(call->beta), call->lda, call->ldb,
            call->ldc, call->incx, call->incy);
}
