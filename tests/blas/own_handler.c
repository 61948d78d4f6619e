/* The handlers of a program such as R or NumPy, for handlers.c. */
#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <stdio.h>

void xerbla_(const char *routine, const int *position, size_t routine_length) {
    printf("xerbla '%.*s' %d\n", (int)routine_length, routine, *position);
}

#ifndef FORTRAN_ONLY
void cblas_xerbla(int position, const char *routine, const char *format, ...) {
    (void)format;
    printf("cblas_xerbla '%s' %d\n", routine, position);
}
#endif
