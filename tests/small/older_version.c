/* A plug-in for small calls that was built for version 1 of the interface gets what it always did.
 */
#include "support/test.h"

#include <blasmux.h>
#include <blasmux/cblas.h>

static double dot_product(int length) {
    const double ones[] = {1, 1, 1, 1, 1};
    double result = 0;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, length, 1, ones, 1, ones, length,
                0, &result, 1);
    return result;
}

TEST(it_gets_calls_by_their_sizes_alone) {
    assert_true(dot_product(2) == -1);
    assert_true(dot_product(3) == 3);
    assert_int_equal(blasmux_set_backend("older"), BLASMUX_OK);
    assert_true(dot_product(4) == -1);
    assert_true(dot_product(5) == 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_gets_calls_by_their_sizes_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
