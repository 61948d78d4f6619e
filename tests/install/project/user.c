/* A user's program: it sees only the installed headers, and prints where its call ran. */
#include <blasmux/backend.h>
#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <stdio.h>

int main(void) {
    const double a[] = {1, 2, 3, 4};
    double c[4];
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
    blasmux_call_report report;
    if (!blasmux_last_call(&report))
        return 1;
    printf("%g %g %g %g on %s\n", c[0], c[1], c[2], c[3], report.backend);
    return 0;
}
