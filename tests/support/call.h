/* Calls a routine of any precision through a public interface, so that one test covers them all. */
#ifndef SUPPORT_CALL_H
#define SUPPORT_CALL_H

#include "support/elements.h"

enum interface { FORTRAN, CBLAS_COLUMNS, CBLAS_ROWS, INTERFACE_COUNT };

/* Arguments that the routine lacks are ignored. A lone `trans` is `transa`, a packed matrix is `a`,
 * and rotg's s is `x`. */
struct blas_call {
    blasmux_routine routine;
    blasmux_precision precision;
    enum interface interface;
    bool by_alias; /* gemmt for gemmtr, and gemm3m for complex gemm */
    char side, uplo, transa, transb, diag;
    int m, n, k, kl, ku;
    double complex alpha, beta;
    void *a, *b, *c, *x, *y;
    int lda, ldb, ldc, incx, incy;
};

/* Returns a function's value, with iamax counting from 1 in every interface. Aborts for rot, rotm,
 * rotmg, cabs1, dsdot and sdsdot, and for a routine that does not exist. */
double complex call_blas(const struct blas_call *call);

/* False for the likes of dherk and zsymv. */
bool routine_exists(blasmux_routine routine, blasmux_precision precision);

/* Prints the call on stderr, as one line. */
void call_print(const struct blas_call *call);

#endif
