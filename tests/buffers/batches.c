/* ?gemm_batch_strided on host memory, on the named back end. */
#include "fixture.h"
#include "host_batch.h"

#include "blas/placement.h"
#include "blas/recorder.h"
#include "blas/variants.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

static uint64_t seed;

static void check_sample(struct sample sample) {
    struct sample expected = sample_solved(&sample);
    run_host_batch(&sample.call, random_between(&seed, 0, 1));
    assert_true(samples_agree(&sample, &expected));
    sample_destroy(&sample);
    sample_destroy(&expected);
}

static void check_batches(int rounds, int m, int n, int k, int count) {
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++)
        for (int round = 0; round < rounds && is_tested(BLASMUX_GEMM, precision); round++) {
            blasmux_call call = draw_batch(&seed, precision, m, n, k, count);
            check_sample(sample_create(&seed, &call, 2));
            if (m && n && k && count)
                assert_ran_on_the_named_backend();
        }
}

TEST(small_batches_are_right_in_every_spacing) {
    for (int round = 0; round < 40; round++) {
        int m = random_between(&seed, 1, 7), n = random_between(&seed, 1, 7);
        int k = random_between(&seed, 1, 7);
        check_batches(1, m, n, k, random_between(&seed, 2, 9));
    }
}

TEST(the_count_may_be_0_or_1_and_any_size_0) {
    check_batches(3, 4, 3, 5, 1);
    check_batches(1, 4, 3, 5, 0);
    check_batches(1, 0, 3, 5, 3);
    check_batches(1, 4, 0, 5, 3);
    check_batches(3, 4, 3, 0, 3);
}

/* Each product has an A and a C of its own, with nothing between them. */
static blasmux_call dense_batch(int order, int count) {
    blasmux_call call = draw_batch(&seed, BLASMUX_S, order, order, order, count);
    for (int place = AT_A; place <= AT_C; place++) {
        operand_at(&call, place)->stride = order;
        *step_at(&call, place) = (int64_t)order * order;
    }
    return call;
}

TEST(batches_for_several_threads_and_jobs_are_right) {
    check_batches(1, 23, 21, 22, 250);
    check_batches(1, 71, 66, 69, 9);
    check_batches(1, 9, 8, 700, 12);
    check_batches(1, 190, 200, 1, 14);
    blasmux_call call = dense_batch(16, 1501);
    check_sample(sample_create(&seed, &call, 0));
}

TEST(batches_larger_than_the_device_memory_are_right) {
    EXPECT_OK(blasmux_set("device_memory", "64K"));
    check_batches(1, 15, 14, 13, 61);
    check_batches(1, 90, 80, 70, 2);
    EXPECT_OK(blasmux_set("device_memory", NULL));
}

TEST(one_array_may_be_both_a_and_b) {
    for (int round = 0; round < 12; round++) {
        blasmux_call call = draw_batch(&seed, BLASMUX_S, 6, 6, 6, 5);
        call.b = call.a, call.batch.b = round % 3 ? call.batch.a : 0;
        struct sample sample = sample_create(&seed, &call, 0);
        memcpy(sample.call.b.base, sample.call.a.base, sample.bytes[AT_B]);
        struct sample expected = sample_solved(&sample);
        call = sample.call, call.b.base = call.a.base;
        run_host_batch(&call, false);
        assert_true(samples_agree(&sample, &expected));
        sample_destroy(&sample);
        sample_destroy(&expected);
    }
}

TEST(zero_scalars_leave_their_operands_unread) {
    for (int place = AT_A; place <= AT_C; place++) {
        blasmux_call call = dense_batch(5, 4);
        *(place == AT_C ? &call.beta : &call.alpha) = (blasmux_scalar){0};
        struct sample sample = sample_create(&seed, &call, 0);
        for (int i = 0; i < span_of(&call, place); i++)
            element_set(BLASMUX_S, first_address(&sample.call, place), i, NAN);
        const float *output = first_address(&sample.call, AT_C);
        run_host_batch(&sample.call, false);
        for (int i = 0; i < span_of(&call, AT_C); i++)
            assert_false(isnan(output[i]));
        check_sample(sample);
    }
}

TEST(a_bad_argument_goes_to_the_error_handler_and_nothing_is_written) {
    blasmux_call call = dense_batch(3, 2);
    struct sample sample = sample_create(&seed, &call, 0), before = sample_copy(&sample);
    const struct {
        int64_t *field, value;
        int position; /* in CBLAS */
    } bad[] = {{&call.m, -1, 4},        {&call.n, -1, 5},        {&call.k, -1, 6},
               {&call.a.stride, 2, 9},  {&call.batch.a, -1, 10}, {&call.b.stride, 2, 12},
               {&call.batch.b, -1, 13}, {&call.c.stride, 2, 16}, {&call.batch.c, -9, 17},
               {&call.batch.c, 0, 17},  {&call.batch.c, 8, 17},  {&call.batch.count, -1, 18}};
    for (int i = 0; i < LENGTH(bad) * INTERFACE_COUNT; i++) {
        enum interface interface = i % INTERFACE_COUNT;
        call = sample.call, call.layout = interface == CBLAS_ROWS ? 'R' : 'C';
        *bad[i / INTERFACE_COUNT].field = bad[i / INTERFACE_COUNT].value;
        complaints.count = 0;
        run_host_batch(&call, interface == FORTRAN);
        assert_int_equal(complaints.count, 1);
        assert_int_equal(complaints.position,
                         bad[i / INTERFACE_COUNT].position - (interface == FORTRAN));
    }
    assert_true(samples_agree(&sample, &before));
    sample_destroy(&sample);
    sample_destroy(&before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_batches_are_right_in_every_spacing),
        cmocka_unit_test(the_count_may_be_0_or_1_and_any_size_0),
        cmocka_unit_test(batches_for_several_threads_and_jobs_are_right),
        cmocka_unit_test(batches_larger_than_the_device_memory_are_right),
        cmocka_unit_test(one_array_may_be_both_a_and_b),
        cmocka_unit_test(zero_scalars_leave_their_operands_unread),
        cmocka_unit_test(a_bad_argument_goes_to_the_error_handler_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
