/* Pieces of unusual BLAS libraries, one for each macro. STORING and MISADDING get the rest from
 * OpenBLAS. */
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

#if defined STORING
void zdotc_(double _Complex *value, const int *n, const double _Complex *x, const int *incx,
            const double _Complex *y, const int *incy) {
    x += *incx < 0 ? (ptrdiff_t)(1 - *n) * *incx : 0;
    y += *incy < 0 ? (ptrdiff_t)(1 - *n) * *incy : 0;
    *value = 0;
    for (ptrdiff_t i = 0; i < *n; i++)
        *value += __builtin_conj(x[i * *incx]) * y[i * *incy];
}
#elif defined MISADDING
/* As in OpenBLAS 0.3.21 on some processors, a contiguous vector's tail is taken from its start. */
float scasum_(const int *n, const float *x, const int *incx) {
    float sum = 0;
    for (ptrdiff_t i = 0; i < *n; i++) {
        const float *element = x + 2 * (*incx == 1 ? i % 2 : i * *incx);
        sum += __builtin_fabsf(element[0]) + __builtin_fabsf(element[1]);
    }
    return sum;
}
#elif defined WIDE
int64_t idamax_(const int64_t *n) {
    return *n > 0 ? 2 : 0;
}
#elif defined PARTIAL
int idamax_(const int *n) {
    return *n > 0 ? 2 : 0;
}
#elif defined CALLING
/* Fortran on top of CBLAS, whose name the dynamic linker finds in blasmux first. */
__attribute__((noinline)) size_t cblas_idamax(int n, const double *x, int incx) {
    return n > 1 && x[incx] > x[0];
}

int idamax_(const int *n, const double *x, const int *incx) {
    return (int)cblas_idamax(*n, x, *incx) + 1;
}
#endif

#pragma GCC visibility pop
