/* OpenBLAS reaches past the end of some vectors. Here they end where the memory does. */
#include "support/test.h"

#include <blasmux/cblas.h>

#include <complex.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *before_guard_page(const void *contents, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages, page, PROT_READ | PROT_WRITE), 0);
    return memcpy(pages + page - bytes, contents, bytes);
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

TEST(rotm_takes_the_largest_increment) {
    double x = 1, y = 2;
    cblas_drotm(1, &x, INT_MAX, &y, INT_MAX, (const double[]){-1, 1, 2, 3, 4});
    assert_true(x == 7 && y == 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(strided_complex_dots_stop_at_the_end),
                                       cmocka_unit_test(complex_gemv_stops_at_the_end_of_x),
                                       cmocka_unit_test(hemv_stops_at_the_end_of_y),
                                       cmocka_unit_test(rotm_takes_the_largest_increment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
