/* The module of fake.h. */
#include "run/fake.h"

#include <stdlib.h>

int multiply_twice(int order) {
    const integer n = order;
    const double alpha = 2, beta = 3;
    double *a = calloc(2 * (size_t)(n * n), sizeof *a), *c = a + (size_t)n * n;
    int right = 0;
    for (int interface = 0; interface < 2; interface++) {
        for (integer i = 0; i < n * n; i++)
            a[i] = c[i] = 1;
        if (interface == 0)
            FORTRAN_NAME(dgemm)("N", "N", &n, &n, &n, &alpha, a, &n, a, &n, &beta, c, &n);
        else
            C_NAME(cblas_dgemm)
        (COLUMN_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, n, n, n, alpha, a, n, a, n, beta, c, n);
        integer matches = 0;
        for (integer i = 0; i < n * n; i++)
            matches += c[i] == alpha * order + beta;
        right += matches == n * n;
    }
    free(a);
    return right;
}

void call_badly(void) {
    const integer n = 1000, k = sizeof k > sizeof(int) ? (integer)(n - (1LL << 32)) : -n;
    double x = 1;
    FORTRAN_NAME(dgemm)("N", "N", &n, &n, &k, &x, &x, &n, &x, &n, &x, &x, &n);
    C_NAME(cblas_dgemm)
    (COLUMN_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, n, n, k, x, &x, n, &x, n, x, &x, n);
}
