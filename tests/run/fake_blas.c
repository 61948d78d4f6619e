/* The BLAS of fake.h. Like the reference, its CBLAS calls its Fortran through the dynamic linker.
 */
#include "run/fake.h"

static struct fake_counts fake_counts;

const struct fake_counts *get_fake_counts(void) {
    return &fake_counts;
}

__attribute__((weak)) void FORTRAN_NAME(dgemm)(const char *transa, const char *transb,
                                               const integer *m, const integer *n, const integer *k,
                                               const double *alpha, const double *a,
                                               const integer *lda, const double *b,
                                               const integer *ldb, const double *beta, double *c,
                                               const integer *ldc) {
    if (*transa != 'N' || *transb != 'N' || *k < 0) {
        fake_counts.bad_arguments++;
        return;
    }
    fake_counts.products++;
    for (integer column = 0; column < *n; column++)
        for (integer row = 0; row < *m; row++) {
            double sum = 0;
            for (integer i = 0; i < *k; i++)
                sum += a[row + i * *lda] * b[i + column * *ldb];
            c[row + column * *ldc] = *alpha * sum + *beta * c[row + column * *ldc];
        }
}

void C_NAME(cblas_dgemm)(int layout, int transa, int transb, integer m, integer n, integer k,
                         double alpha, const double *a, integer lda, const double *b, integer ldb,
                         double beta, double *c, integer ldc) {
    FORTRAN_NAME(dgemm)
    (layout == COLUMN_MAJOR && transa == NO_TRANSPOSE ? "N" : "?",
     transb == NO_TRANSPOSE ? "N" : "?", &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &ldc);
}

BLASMUX_API double FORTRAN_NAME(dasum)(const integer *n, const double *x, const integer *incx) {
    double sum = 0;
    for (int64_t i = 0; i < *n; i++)
        sum += __builtin_fabs(x[i * *incx]);
    return sum;
}

BLASMUX_API int C_NAME(openblas_get_num_threads)(void) {
    fake_counts.thread_questions++;
    return 1;
}
