/* OpenBLAS reaches past the end of some vectors, as can any loop that a compiler has vectorised.
 * Here they end where the memory does. */
#include "support/test.h"

#include <blasmux/cblas.h>

#include <complex.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *before_guard_page(const void *contents, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t room = (bytes + page - 1) / page * page;
    char *pages = mmap(NULL, room + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages, room, PROT_READ | PROT_WRITE), 0);
    return memcpy(pages + room - bytes, contents, bytes);
}

static const double complex ONE = 1, ZERO = 0, VALUES[] = {1, 2 * I, 3};

TEST(strided_complex_dots_stop_at_the_end) {
    const float complex singles[] = {1, 2 * I, 3};
    float complex single = 0;
    cblas_cdotc_sub(3, singles, -1, before_guard_page(singles, sizeof singles), 1, &single);
    assert_true(single == 10);
    double complex value = 0;
    cblas_zdotu_sub(2, before_guard_page(VALUES, sizeof VALUES), 2, VALUES, 1, &value);
    assert_true(value == 1 + 6 * I);
}

/* These are too long for the core's own loop. */
TEST(long_strided_dots_stop_at_the_end) {
    enum { LENGTH = 10001, ELEMENTS = 2 * LENGTH - 1 };
    static float complex ones[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++)
        ones[i] = i % 2 ? 5 : I;
    float complex value = 0;
    cblas_cdotc_sub(LENGTH, ones, 2, before_guard_page(ones, sizeof ones), 2, &value);
    assert_true(value == LENGTH);
}

TEST(the_cores_own_loops_stop_at_the_end) {
    static const double ZEROS[4 * 40];
    for (int n = 1; n <= 40; n++) {
        for (int step = 1; step <= 2; step++) {
            size_t elements = (size_t)(n - 1) * step + 1;
            float *reals = before_guard_page(ZEROS, elements * sizeof(float));
            void *singles = before_guard_page(ZEROS, elements * sizeof(float complex));
            void *doubles = before_guard_page(ZEROS, elements * sizeof(double complex));
            cblas_sscal(n, 0, reals, step);
            cblas_csscal(n, 0, singles, step);
            cblas_cscal(n, &ZERO, singles, step);
            cblas_zdscal(n, 0, doubles, step);
            cblas_zscal(n, &ZERO, doubles, step);
            assert_true(cblas_dsdot(n, reals, step, reals, step) == 0);
            assert_true(cblas_scasum(n, singles, step) == 0);
        }
    }
}

/* Row-major calls reach other kernels, which conjugate the matrix. */
TEST(conjugated_matrices_stop_at_the_end_of_their_vectors) {
    const double complex a[] = {1, 2 * I, 3, 4};
    double complex *y = before_guard_page(VALUES, 2 * sizeof *y);
    const void *x = before_guard_page(VALUES, sizeof VALUES);
    cblas_zgemv(CblasRowMajor, CblasConjTrans, 2, 2, &ONE, a, 2, x, 2, &ZERO, y, 1);
    assert_true(y[0] == 10 && y[1] == 12 - 2 * I);
    cblas_zhemv(CblasRowMajor, CblasUpper, 2, &ONE, a, 2, x, 2, &ZERO, y, 1);
    assert_true(y[0] == 1 + 6 * I && y[1] == 12 - 2 * I);
}

TEST(complex_gemv_stops_at_the_end_of_x) {
    const double complex a[] = {1, 2, 3, 4};
    double complex y[2];
    cblas_zgemv(CblasColMajor, CblasNoTrans, 2, 2, &ONE, a, 2,
                before_guard_page(VALUES, sizeof VALUES), 2, &ZERO, y, 1);
    assert_true(y[0] == 10 && y[1] == 14);
}

TEST(hemv_stops_at_the_end_of_y) {
    double complex *y = before_guard_page(VALUES, sizeof *y);
    cblas_zhemv(CblasColMajor, CblasUpper, 1, &ONE, &VALUES[2], 1, &VALUES[1], 1, &ONE, y, 1);
    assert_true(*y == 1 + 6 * I);
}

TEST(hemv_stops_at_the_end_of_x) {
    enum { LARGEST = 14 };
    float complex ones[LARGEST * LARGEST], y[LARGEST];
    for (int i = 0; i < LARGEST * LARGEST; i++)
        ones[i] = 1;
    for (int n = 1; n <= LARGEST; n++) {
        const void *x = before_guard_page(ones, (size_t)n * sizeof *ones);
        for (int variant = 0; variant < 4; variant++) {
            cblas_chemv(variant % 2 ? CblasRowMajor : CblasColMajor,
                        variant / 2 ? CblasUpper : CblasLower, n, ones, ones, n, x, 1, &ZERO, y, 1);
            assert_true(y[0] == n && y[n - 1] == n);
        }
    }
}

/* Orders of more than one block, with each remainder. The solve undoes the product exactly. */
TEST(triangles_stop_at_the_end_of_x) {
    enum { LARGEST = 72 };
    static float complex ones[LARGEST * LARGEST];
    for (int i = 0; i < LARGEST * LARGEST; i++)
        ones[i] = 1;
    for (int n = LARGEST / 2; n <= LARGEST; n++) {
        float complex *x = before_guard_page(ones, (size_t)n * sizeof *ones);
        for (int variant = 0; variant < 4; variant++) {
            CBLAS_LAYOUT layout = variant % 2 ? CblasRowMajor : CblasColMajor;
            CBLAS_TRANSPOSE transpose = variant % 2 ? CblasConjTrans : CblasNoTrans;
            CBLAS_UPLO uplo = variant / 2 ? CblasUpper : CblasLower;
            cblas_ctrmv(layout, uplo, transpose, CblasUnit, n, ones, n, x, 1);
            assert_true(x[0] + x[n - 1] == n + 1);
            cblas_ctrsv(layout, uplo, transpose, CblasUnit, n, ones, n, x, 1);
            assert_true(x[0] == 1 && x[n - 1] == 1);
        }
    }
}

TEST(rotm_takes_the_largest_increment) {
    double x = 1, y = 2;
    cblas_drotm(1, &x, INT_MAX, &y, INT_MAX, (const double[]){-1, 1, 2, 3, 4});
    assert_true(x == 7 && y == 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strided_complex_dots_stop_at_the_end),
        cmocka_unit_test(long_strided_dots_stop_at_the_end),
        cmocka_unit_test(the_cores_own_loops_stop_at_the_end),
        cmocka_unit_test(conjugated_matrices_stop_at_the_end_of_their_vectors),
        cmocka_unit_test(complex_gemv_stops_at_the_end_of_x),
        cmocka_unit_test(hemv_stops_at_the_end_of_y),
        cmocka_unit_test(hemv_stops_at_the_end_of_x),
        cmocka_unit_test(triangles_stop_at_the_end_of_x),
        cmocka_unit_test(rotm_takes_the_largest_increment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
