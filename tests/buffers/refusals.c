/* Bad arguments to routines on buffers: each is named, nothing is written, and the device lives. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

static uint64_t seed;

static void expect_refused(const blasmux_call *call, const char *word) {
    blasmux_status status = call_on_buffers(the_queue(), call);
    if (status != BLASMUX_INVALID_ARGUMENT)
        print_call(call);
    EXPECT_REFUSAL(status, word);
}

/* Each trial spoils a valid call on buffers of just the needed size. */
static void spoil_each(void (*trial)(const blasmux_call *valid)) {
    for (blasmux_call variant = {0}; next_variant(&variant);) {
        blasmux_call call = draw_call(&seed, &variant, 2, 6);
        struct sample sample = sample_create(&seed, &call, 0), before = sample_copy(&sample);
        blasmux_call sent = send_sample(the_queue(), &sample);
        trial(&sent);
        fetch_sample(the_queue(), &sent, &sample);
        assert_true(samples_agree(&sample, &before));
        sample_destroy(&sample);
        sample_destroy(&before);
    }
    expect_queue_to_work(the_queue());
}

static void spoil_offsets(const blasmux_call *valid) {
    for (int place = 0; place < PLACE_COUNT; place++) {
        blasmux_call call = *valid;
        blasmux_operand *operand = operand_at(&call, place);
        const int64_t offsets[] = {operand->offset + 1, -1,        1LL << 32,
                                   1LL << 62,           INT64_MAX, INT64_MIN};
        char name[BLASMUX_NAME_SIZE];
        snprintf(name, sizeof name, "%s_offset", outline_of(valid, place).name);
        for (int i = 0; operand->base && i < LENGTH(offsets); i++) {
            operand->offset = offsets[i];
            expect_refused(&call, name);
        }
    }
}

TEST(an_offset_that_leaves_the_buffer_by_even_one_element_is_refused) {
    spoil_each(spoil_offsets);
}

static void spoil_buffers(const blasmux_call *valid) {
    blasmux_buffer *foreign = NULL;
    EXPECT_OK(blasmux_buffer_create(other_device(), 1 << 16, &foreign));
    for (int place = 0; place < PLACE_COUNT; place++) {
        blasmux_call call = *valid;
        blasmux_operand *operand = operand_at(&call, place);
        if (!operand->base)
            continue;
        blasmux_buffer *shorter = NULL;
        EXPECT_OK(
            blasmux_buffer_create(the_device(), blasmux_buffer_size(operand->base) - 1, &shorter));
        void *const buffers[] = {shorter, foreign, NULL};
        for (int i = 0; i < LENGTH(buffers); i++) {
            operand->base = buffers[i];
            expect_refused(&call, outline_of(valid, place).name);
        }
        blasmux_buffer_destroy(shorter);
    }
    blasmux_buffer_destroy(foreign);
    EXPECT_REFUSAL(call_on_buffers(NULL, valid), "queue");
}

TEST(a_short_foreign_or_null_buffer_is_refused) {
    spoil_each(spoil_buffers);
}

static const int64_t HUGE_VALUES[] = {INT64_MAX, INT64_MAX - 1, 1LL << 62, (1LL << 32) + 2};

/* A size that is too large shows in a leading dimension or in an operand. */
static void spoil_sizes(const blasmux_call *valid) {
    static const char *const NAMES[] = {"m", "n", "k", "kl", "ku", "batch_size"};
    blasmux_call call = *valid;
    int64_t *const sizes[] = {&call.m, &call.n, &call.k, &call.kl, &call.ku, &call.batch.count};
    for (int i = 0; i < LENGTH(sizes); i++, call = *valid) {
        if (*sizes[i] == 0)
            continue;
        for (int j = 0; j < LENGTH(HUGE_VALUES); j++) {
            *sizes[i] = HUGE_VALUES[j];
            expect_refused(&call, "(ld[abc]|stridec|[a-z]+_offset)");
        }
        for (int j = 0; j < 2 && call.routine >= BLASMUX_GEMV; j++) {
            *sizes[i] = j ? INT64_MIN : -1;
            expect_refused(&call, NAMES[i]);
        }
    }
    for (int i = 0; i < LENGTH(sizes); i++)
        *sizes[i] = INT64_MAX;
    call.a.stride = call.b.stride = call.c.stride = call.x.stride = INT64_MAX;
    call.batch.a = call.batch.b = call.batch.c = INT64_MAX;
    call.y.stride = INT64_MIN;
    if (takes(&call, 'n'))
        expect_refused(&call, NULL);
}

TEST(negative_sizes_and_sizes_that_overflow_are_refused) {
    spoil_each(spoil_sizes);
}

static void spoil_stride(const blasmux_call *valid, int place, bool is_step) {
    blasmux_call call = *valid;
    struct outline outline = outline_of(valid, place);
    int64_t *stride = is_step ? step_at(&call, place) : &operand_at(&call, place)->stride;
    char name[BLASMUX_NAME_SIZE];
    for (int j = 0; j < LENGTH(HUGE_VALUES); j++) {
        *stride = HUGE_VALUES[j];
        expect_refused(&call, call.batch.count ? NULL : outline.name);
    }
    snprintf(name, sizeof name, "%s%c",
             is_step             ? "stride"
             : outline.is_vector ? "inc"
                                 : "ld",
             "abcxy"[place]);
    bool empties_vector = call.routine == BLASMUX_SCAL || call.routine == BLASMUX_SCAL_REAL ||
                          call.routine == BLASMUX_ASUM || call.routine == BLASMUX_IAMAX;
    *stride = INT64_MIN;
    if (!empties_vector)
        expect_refused(&call, outline.is_vector ? outline.name : name);
    *stride = is_step && place != AT_C ? -1 : outline.run - 1;
    if (call.routine >= BLASMUX_GEMV)
        expect_refused(&call, name);
}

static void spoil_strides(const blasmux_call *valid) {
    for (int place = 0; place < AT_RESULT; place++) {
        struct outline outline = outline_of(valid, place);
        if (outline.has_stride)
            spoil_stride(valid, place, false);
        if (outline.has_stride && valid->batch.count)
            spoil_stride(valid, place, true);
    }
}

TEST(short_strides_and_strides_that_overflow_are_refused) {
    spoil_each(spoil_strides);
}

static void spoil_options(const blasmux_call *valid) {
    static const char *const NAMES[] = {"layout", "side", "uplo", "transa?", "transb", "diag"};
    blasmux_call call = *valid;
    char *const options[] = {&call.layout, &call.side,   &call.uplo,
                             &call.transa, &call.transb, &call.diag};
    for (int i = 0; i < LENGTH(options) && call.routine >= BLASMUX_GEMV; i++, call = *valid)
        if (*options[i]) {
            *options[i] = '?';
            expect_refused(&call, NAMES[i]);
        }
}

TEST(an_unknown_option_is_refused) {
    spoil_each(spoil_options);
}

TEST(a_null_scalar_and_the_wrong_kind_of_transpose_are_refused) {
    const float values[] = {1, 2};
    blasmux_queue *queue = the_queue();
    blasmux_buffer *one = buffer_with(queue, values, sizeof values);
    EXPECT_REFUSAL(blasmux_cscal(queue, 1, NULL, one, 0, 1), "alpha");
    EXPECT_REFUSAL(blasmux_caxpby(queue, 1, values, one, 0, 1, NULL, one, 0, 1), "beta");
    EXPECT_REFUSAL(blasmux_cherk(queue, BLASMUX_ROW_MAJOR, BLASMUX_UPPER, BLASMUX_TRANS, 1, 1, 1,
                                 one, 0, 1, 1, one, 0, 1),
                   "trans");
    EXPECT_OK(blasmux_cscal(queue, INT64_MIN, values, one, 0, INT64_MIN));
    expect_contents(queue, one, values, sizeof values);
    blasmux_buffer_destroy(one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_offset_that_leaves_the_buffer_by_even_one_element_is_refused),
        cmocka_unit_test(a_short_foreign_or_null_buffer_is_refused),
        cmocka_unit_test(negative_sizes_and_sizes_that_overflow_are_refused),
        cmocka_unit_test(short_strides_and_strides_that_overflow_are_refused),
        cmocka_unit_test(an_unknown_option_is_refused),
        cmocka_unit_test(a_null_scalar_and_the_wrong_kind_of_transpose_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
