/* Level-1 values that one vendor's library or another gets wrong. */
#include "variants.h"

#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <math.h>

/* Its square overflows, and that of its inverse underflows. */
static double huge_for(const struct blas_call *call) {
    return blasmux_is_double(call->precision) ? 0x1p665 : 0x1p100;
}

static void check_scaling(struct blas_call call) {
    call.n = 3, call.alpha = 0, call.x = array_of(&call, VALUES(NAN, INFINITY, 1));
    call_blas(&call);
    assert_array(&call, call.x, VALUES(NAN, NAN, 0));

    call.n = 1, call.alpha = NAN, call.x = array_of(&call, VALUES(3));
    call_blas(&call);
    assert_array(&call, call.x, VALUES(NAN));
}

TEST(scal_multiplies_even_by_zero_and_nan) {
    for_each_variant(check_scaling, ROUTINES(BLASMUX_SCAL, BLASMUX_SCAL_REAL));
}

static void check_extreme_norms(struct blas_call call) {
    const double scales[] = {huge_for(&call), 1 / huge_for(&call)};
    double complex unit = blasmux_is_complex(call.precision) ? I : 1;
    for (int i = 0; i < LENGTH(scales); i++) {
        call.n = 2, call.x = array_of(&call, VALUES(3 * scales[i], 4 * scales[i] * unit));
        assert_value(&call, call_blas(&call), 5 * scales[i]);
    }
}

TEST(nrm2_neither_overflows_nor_underflows) {
    for_each_variant(check_extreme_norms, ROUTINES(BLASMUX_NRM2));
}

static void check_backward_norm(struct blas_call call) {
    call.n = 2, call.incx = -1, call.x = array_of(&call, VALUES(3, 4));
    assert_value(&call, call_blas(&call), 5);
    call.incx = -2, call.x = array_of(&call, VALUES(3, NAN, 4));
    assert_value(&call, call_blas(&call), 5);
}

TEST(nrm2_takes_a_negative_increment) {
    for_each_variant(check_backward_norm, ROUTINES(BLASMUX_NRM2));
}

static void check_reversal(struct blas_call call) {
    call.n = 3;
    for (call.incx = -1; call.incx <= 1; call.incx += 2) {
        call.incy = -call.incx;
        call.x = array_of(&call, VALUES(1, 2, 3)), call.y = filled_array(&call, 3, 0);
        call_blas(&call);
        assert_array(&call, call.y, VALUES(3, 2, 1));
    }
}

static void check_reversed_dot(struct blas_call call) {
    call.n = 3, call.incx = -1;
    /* OpenBLAS 0.3.21's cdotu loads one element past the end, which must at least have no effect.
     */
    call.x = array_of(&call, VALUES(1, 2, 3, NAN)),
    call.y = array_of(&call, VALUES(100, 10, 1, NAN));
    assert_value(&call, call_blas(&call), 321);
}

TEST(a_negative_increment_starts_at_the_far_end) {
    for_each_variant(check_reversal,
                     ROUTINES(BLASMUX_AXPY, BLASMUX_AXPBY, BLASMUX_COPY, BLASMUX_SWAP));
    for_each_variant(check_reversed_dot, ROUTINES(BLASMUX_DOT, BLASMUX_DOTU, BLASMUX_DOTC));
}

static void check_extreme_rotations(struct blas_call call) {
    const double scales[] = {huge_for(&call), 1 / huge_for(&call)};
    for (int i = 0; i < LENGTH(scales); i++) {
        call.a = filled_array(&call, 1, 3 * scales[i]);
        call.b = filled_array(&call, 1, 4 * scales[i]);
        call.c = filled_array(&call, 1, 0), call.x = filled_array(&call, 1, 0);
        call_blas(&call);
        assert_array(&call, call.a, VALUES(5 * scales[i]));
        assert_array(&call, call.c, VALUES(0.6));
        assert_array(&call, call.x, VALUES(0.8));
    }
}

TEST(rotg_neither_overflows_nor_underflows) {
    for_each_variant(check_extreme_rotations, ROUTINES(BLASMUX_ROTG));
}

TEST(dsdot_and_sdsdot_multiply_and_add_in_double) {
    enum { COUNT = 64 };
    const int n = COUNT, one = 1;
    const float offset = -0x1p30F;
    float x[COUNT];
    for (int i = 0; i < n; i++)
        x[i] = 4097;
    assert_true(dsdot_(&n, x, &one, x, &one) == 1074266176);
    assert_true(cblas_dsdot(n, x, 1, x, 1) == 1074266176);
    assert_true(sdsdot_(&n, &offset, x, &one, x, &one) == 524352);
    assert_true(cblas_sdsdot(n, offset, x, 1, x, 1) == 524352);
}

static void check_largest(struct blas_call call) {
    call.n = 3, call.incx = 2, call.x = array_of(&call, VALUES(1, 9, 2, 9, 3));
    assert_value(&call, call_blas(&call), 3);
    call.n = 4, call.incx = 1, call.x = array_of(&call, VALUES(1, -7, 7, 7));
    assert_value(&call, call_blas(&call), 2);
    if (!blasmux_is_complex(call.precision))
        return;
    call.n = 2, call.x = array_of(&call, VALUES(2, 1 + 9 * I));
    assert_value(&call, call_blas(&call), 2);
    call.x = array_of(&call, VALUES(5, 3 - 3 * I));
    assert_value(&call, call_blas(&call), 2);
}

TEST(iamax_finds_the_first_largest_sum_of_both_parts) {
    for_each_variant(check_largest, ROUTINES(BLASMUX_IAMAX));
}

static void check_unread_x(struct blas_call call) {
    call.alpha = 0, call.beta = 1, call.y = array_of(&call, VALUES(7));
    call_blas(&call);
    assert_array(&call, call.y, VALUES(7));
}

TEST(axpy_with_alpha_zero_never_reads_x) {
    for_each_variant(check_unread_x, ROUTINES(BLASMUX_AXPY, BLASMUX_AXPBY));
}

static void check_empty(struct blas_call call) {
    /* CBLAS's iamax says 0 too, which call_blas takes for the first element. */
    bool is_shifted = call.routine == BLASMUX_IAMAX && call.interface != FORTRAN;
    for (call.n = -1; call.n <= 0; call.n++)
        assert_value(&call, call_blas(&call), is_shifted);
}

TEST(an_empty_vector_is_never_touched_and_gives_zero) {
    for_each_variant(check_empty,
                     ROUTINES(BLASMUX_SWAP, BLASMUX_SCAL, BLASMUX_SCAL_REAL, BLASMUX_COPY,
                              BLASMUX_AXPY, BLASMUX_AXPBY, BLASMUX_DOT, BLASMUX_DOTU, BLASMUX_DOTC,
                              BLASMUX_NRM2, BLASMUX_ASUM, BLASMUX_IAMAX));
    assert_true(cblas_sdsdot(0, 3, NULL, 1, NULL, 1) == 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scal_multiplies_even_by_zero_and_nan),
        cmocka_unit_test(nrm2_neither_overflows_nor_underflows),
        cmocka_unit_test(nrm2_takes_a_negative_increment),
        cmocka_unit_test(a_negative_increment_starts_at_the_far_end),
        cmocka_unit_test(rotg_neither_overflows_nor_underflows),
        cmocka_unit_test(dsdot_and_sdsdot_multiply_and_add_in_double),
        cmocka_unit_test(iamax_finds_the_first_largest_sum_of_both_parts),
        cmocka_unit_test(axpy_with_alpha_zero_never_reads_x),
        cmocka_unit_test(an_empty_vector_is_never_touched_and_gives_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
