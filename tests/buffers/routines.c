/* Every routine on buffers, against the plain BLAS on the CPU. The argument is how many calls of
 * each routine, precision and layout every test draws. */
#include "fixture.h"

#include "support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rounds = 1;
static uint64_t seed;

/* For column-major calls with increments of 1 and no transposition, and no others. */
static bool is_bound(const blasmux_call *call) {
    static const char EVERYWHERE[] = " AXPY DOT GEMV GEMM SYMM HEMM SYRK HERK SYR2K HER2K TRMM TRSM"
                                     " GEMM_BATCH_STRIDED ";
    static const char NOT_IN_CUBLAS[] = " ROTG ROTMG DSDOT SDSDOT CABS1 IMATCOPY GEMMTR ";
    char word[BLASMUX_NAME_SIZE];
    snprintf(word, sizeof word, " %s ", routine_name(call->routine));
    return is_on("openblas") || strstr(EVERYWHERE, word) ||
           (is_on("cublas") && !strstr(NOT_IN_CUBLAS, word));
}

/* For a trivial call. Only those that are empty or scale a triangle leave a device that can scale.
 */
static bool is_settled_in_place(const blasmux_call *call) {
    bool is_empty = (takes(call, 'm') && call->m == 0) || call->n == 0 ||
                    (!outline_of(call, AT_Y).is_vector && call->x.stride < 0) ||
                    (call->routine == BLASMUX_GEMM_BATCH_STRIDED && call->batch.count == 0);
    bool scales_triangle = call->routine >= BLASMUX_GEMM && !takes(call, 'm') &&
                           (call->beta.re != 1 || call->beta.im != 0);
    bool has_zero_increment = (outline_of(call, AT_X).is_vector && call->x.stride == 0) ||
                              (outline_of(call, AT_Y).is_vector && call->y.stride == 0);
    return !is_on("clblast") && !is_empty && !scales_triangle && !has_zero_increment;
}

/* Returns the reason, once it is known to agree with the back end that is reported. */
static const char *check(const blasmux_call *call) {
    blasmux_call_report report = expect_right(the_queue(), &seed, call);
    bool is_resident = report.reason == BLASMUX_REASON_RESIDENT;
    bool has_stayed =
        is_resident || (report.reason == BLASMUX_REASON_TRIVIAL && is_settled_in_place(call));
    assert_string_equal(report.backend, has_stayed ? backend_name() : "openblas");
    assert_true(is_resident || report.reason == BLASMUX_REASON_TRIVIAL ||
                (report.reason == BLASMUX_REASON_DECLINED && !is_on("openblas")));
    return report.reason_name;
}

static void check_each(int least, int largest, void (*trial)(blasmux_call *call)) {
    for (blasmux_call variant = {0}; next_variant(&variant);)
        for (int round = 0; round < rounds; round++) {
            blasmux_call call = draw_call(&seed, &variant, least, largest);
            trial(&call);
        }
}

static void as_drawn(blasmux_call *call) {
    check(call);
}

TEST(every_routine_is_right_with_offsets_and_padding) {
    check_each(1, 4, as_drawn);
    check_each(5, 40, as_drawn);
}

static void with_odd_increments(blasmux_call *call) {
    draw_odd_increments(&seed, call);
    if (!outline_of(call, AT_X).is_vector)
        return;
    const char *reason = check(call);
    if (call->x.stride == 0 && !is_on("openblas"))
        assert_string_not_equal(reason, "resident");
}

TEST(increments_may_be_negative_or_zero) {
    check_each(2, 9, with_odd_increments);
    check_each(2, 20, with_odd_increments);
}

static void in_its_place(blasmux_call *call) {
    if (call->layout == 'R' && call->routine < BLASMUX_GEMM)
        return;
    call->transa = takes(call, 'A') ? 'N' : 0, call->transb = takes(call, 'B') ? 'N' : 0;
    draw_spacing(&seed, call);
    call->x.stride = outline_of(call, AT_X).is_vector;
    call->y.stride = outline_of(call, AT_Y).is_vector;
    const char *reason = check(call);
    if (is_bound(call))
        assert_string_equal(reason, "resident");
    else if (!is_on("clblast") || call->routine == BLASMUX_ROTG)
        assert_string_equal(reason, "declined");
}

TEST(bound_routines_run_on_the_device_and_the_others_on_the_cpu) {
    check_each(2, 9, in_its_place);
}

static void conjugated(blasmux_call *call) {
    char word[BLASMUX_NAME_SIZE];
    snprintf(word, sizeof word, " %s ", routine_name(call->routine));
    if (call->layout != 'R' || !blasmux_is_complex(call->precision) ||
        !strstr(" GEMV HEMV TRMV TRSV GERC HER HER2 ", word))
        return;
    call->transa = takes(call, 'A') ? 'C' : 0;
    draw_spacing(&seed, call);
    call->x.stride = llabs(call->x.stride);
    call->y.stride = llabs(call->y.stride);
    assert_string_equal(check(call), "resident");
}

TEST(full_matrices_that_need_a_conjugate_stay_on_the_device) {
    for (int i = 0; i < 4; i++)
        check_each(1, 9, conjugated);
}

static void with_a_zero(blasmux_call *call) {
    int64_t *const sizes[] = {&call->m, &call->n, &call->k, &call->kl, &call->batch.count};
    for (int i = 0; i < LENGTH(sizes); i++) {
        int64_t size = *sizes[i];
        *sizes[i] = 0;
        draw_spacing(&seed, call);
        if (size > 0)
            check(call);
        *sizes[i] = size;
    }
    draw_spacing(&seed, call);
    call->alpha = (blasmux_scalar){0};
    if (takes(call, 'p') || takes(call, 'P'))
        check(call);
}

TEST(any_size_and_alpha_may_be_zero) {
    check_each(2, 5, with_a_zero);
}

TEST(a_zero_alpha_keeps_infinities_unless_beta_is_zero) {
    const float before[] = {INFINITY, 1, 7, 2, -INFINITY, 7},
                doubled[] = {INFINITY, 2, 7, 4, -INFINITY, 7}, cleared[] = {0, 0, 7, 0, 0, 7};
    blasmux_buffer *c = buffer_with(the_queue(), before, sizeof before);
    for (int beta = 2; beta >= 0; beta -= 2) {
        EXPECT_OK(blasmux_sgemm(the_queue(), BLASMUX_COLUMN_MAJOR, BLASMUX_NO_TRANS,
                                BLASMUX_NO_TRANS, 2, 2, 1, 0, c, 0, 2, c, 0, 1, (float)beta, c, 0,
                                3));
        expect_contents(the_queue(), c, beta ? doubled : cleared, sizeof before);
    }
    blasmux_buffer_destroy(c);
}

/* The plain BLAS cannot take such numbers, so it gets the same call with small ones. */
static void with_unused_strides_at_their_limits(blasmux_call *call) {
    call->kl = call->ku = 0;
    call->k = call->k && call->routine >= BLASMUX_GEMM ? random_between(&seed, 0, 1) : 0;
    call->batch.count = call->k ? call->batch.count > 0 : 3 * (call->batch.count > 0);
    draw_spacing(&seed, call);
    struct sample sample = sample_create(&seed, call, 0), expected = sample_solved(&sample);
    blasmux_call sent = send_sample(the_queue(), &sample);
    for (int place = 0; place < AT_RESULT; place++) {
        bool is_unused = place != AT_C || call->batch.count < 2;
        if (outline_of(call, place).has_stride && is_unused)
            operand_at(&sent, place)->stride = place == AT_Y ? INT64_MIN : INT64_MAX;
        if (call->batch.count > 0 && place <= AT_C && is_unused)
            *step_at(&sent, place) = INT64_MAX;
    }
    EXPECT_OK(call_on_buffers(the_queue(), &sent));
    fetch_sample(the_queue(), &sent, &sample);
    assert_true(samples_agree(&sample, &expected));
    sample_destroy(&sample);
    sample_destroy(&expected);
}

TEST(a_stride_that_is_never_taken_may_be_anything) {
    check_each(1, 1, with_unused_strides_at_their_limits);
}

TEST(rows_of_one_buffer_may_be_both_operands) {
    const float before[] = {1, 2, 3, 4, 5, 6}, swapped[] = {2, 1, 4, 3, 6, 5};
    const float reversed[] = {5, 6, 3, 4, 1, 2};
    blasmux_buffer *matrix = buffer_with(the_queue(), before, sizeof before);
    EXPECT_OK(blasmux_sswap(the_queue(), 3, matrix, 0, 2, matrix, 1, 2));
    expect_contents(the_queue(), matrix, swapped, sizeof swapped);
    EXPECT_OK(blasmux_sswap(the_queue(), 3, matrix, 0, 2, matrix, 1, -2));
    expect_contents(the_queue(), matrix, reversed, sizeof reversed);
    blasmux_buffer_destroy(matrix);
}

int main(int count, char **arguments) {
    if (count > 1)
        rounds = (int)strtol(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_routine_is_right_with_offsets_and_padding),
        cmocka_unit_test(increments_may_be_negative_or_zero),
        cmocka_unit_test(bound_routines_run_on_the_device_and_the_others_on_the_cpu),
        cmocka_unit_test(full_matrices_that_need_a_conjugate_stay_on_the_device),
        cmocka_unit_test(any_size_and_alpha_may_be_zero),
        cmocka_unit_test(a_zero_alpha_keeps_infinities_unless_beta_is_zero),
        cmocka_unit_test(a_stride_that_is_never_taken_may_be_anything),
        cmocka_unit_test(rows_of_one_buffer_may_be_both_operands),
    };
    return rounds > 0 ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
