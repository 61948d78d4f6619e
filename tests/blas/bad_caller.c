/* A program that makes one bad call in each interface, for handlers.c. It works on any BLAS. */
#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <stdio.h>

int main(void) {
    const int one = 1, negative = -1;
    const double two = 2;
    double c = 7;
    dgemm_("N", "N", &one, &one, &negative, &two, &two, &one, &two, &one, &two, &c, &one);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, -1, 1, 1, 2, &two, 1, &two, 1, 2, &c, 1);
    printf("c=%g\n", c);
    return 0;
}
