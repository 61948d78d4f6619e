/* Calls that are too wide for the CPU library's integers. The program holds the core's objects. */
#include "fixture.h"

#include "call/dispatch.h"
#include "call/normalise.h"
#include "cpu/library.h"
#include "cpu/wide.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

static uint64_t seed;
static int64_t limit;

void __real_cpu_run(const blasmux_call *call);

/* Sees each part on its way to the library. The core's own level-1 loops count in 64 bits. */
void __wrap_cpu_run(const blasmux_call *call) {
    for (int place = 0; limit && place < AT_RESULT; place++) {
        struct outline outline = outline_of(call, place);
        int64_t stride = llabs(operand_of(call, place).stride);
        if (outline.has_stride && (level_of(call) > 1 || !has_trait(call, IN_CORE)))
            assert_in_range(outline.is_vector ? outline.runs * MAX(stride, 1)
                                              : MAX(stride, outline.runs),
                            1, limit);
    }
    __real_cpu_run(call);
}

static blasmux_status run_within_limit(const blasmux_call *call) {
    return cpu_run_within(call, limit);
}

static blasmux_status run_sample(struct sample *sample, int64_t largest) {
    blasmux_call call = sample->call;
    call.result = (blasmux_operand){first_address(&call, AT_RESULT), 0, 0};
    EXPECT_OK(library_require());
    limit = largest;
    bool is_conjugated = normalise(&call);
    blasmux_status status = settle_or_run(&call, is_conjugated, run_within_limit);
    limit = 0;
    return status;
}

/* Routines of level 2 on a band or a triangle can have wide strides, but no large sizes. */
static bool can_be_cut(const blasmux_call *call) {
    return level_of(call) != 2 || (takes(call, 'm') && !takes(call, 'l'));
}

TEST(a_call_cut_down_to_a_tiny_limit_gives_the_same_result) {
    for (blasmux_call variant = {0}; next_variant(&variant);)
        for (int round = 0; round < 16; round++) {
            blasmux_call call = draw_call(&seed, &variant, 1, round % 4 ? 6 : 13);
            if (round % 2)
                draw_odd_increments(&seed, &call);
            /* OpenBLAS's kernels disagree with one another where an output does not advance. */
            if (call.y.stride == 0 || (call.x.stride == 0 && outline_of(&call, AT_X).is_written))
                draw_spacing(&seed, &call);
            int64_t least = MAX(MAX(call.m, call.n), call.k + call.kl + call.ku + 1);
            struct sample sample = sample_create(&seed, &call, 2);
            struct sample expected = sample_solved(&sample);
            int64_t largest = can_be_cut(&call) ? random_between(&seed, 1, 5) : least;
            /* imatcopy goes on as an omatcopy, within the library's real limit. */
            EXPECT_OK(run_sample(&sample, call.routine == BLASMUX_IMATCOPY ? INT32_MAX : largest));
            assert_true(samples_agree(&sample, &expected));
            sample_destroy(&sample);
            sample_destroy(&expected);
        }
}

TEST(a_band_that_is_too_long_is_refused_untouched) {
    blasmux_call call = draw_call(&seed, &(blasmux_call){BLASMUX_TBMV, .layout = 'C'}, 6, 6);
    struct sample sample = sample_create(&seed, &call, 0), before = sample_copy(&sample);
    EXPECT_REFUSAL(run_sample(&sample, 5), "a");
    assert_true(samples_agree(&sample, &before));
    sample_destroy(&sample);
    sample_destroy(&before);
}

TEST(a_norm_in_parts_keeps_its_range_and_its_nan) {
    double x[] = {3e200, 4e200, INFINITY, NAN}, norm = 0;
    blasmux_call call = {BLASMUX_NRM2, BLASMUX_D,      'C',
                         .n = 2,       .x = {x, 0, 1}, .result.base = &norm};
    EXPECT_OK(cpu_run_within(&call, 1));
    assert_true(fabs(norm / 5e200 - 1) < 1e-15);
    call.n = 4;
    EXPECT_OK(cpu_run_within(&call, 1));
    assert_true(isnan(norm));
}

/* Moves an operand's runs between its sample and a mapping in which they lie `stride` apart. */
static void move_runs(const blasmux_call *call, int place, char *far, int64_t stride, bool is_out) {
    struct outline outline = outline_of(call, place);
    size_t size = blasmux_element_size(outline.precision);
    for (int64_t run = 0; run < outline.runs; run++, far += stride * size) {
        char *near =
            (char *)first_address(call, place) + run * llabs(operand_of(call, place).stride) * size;
        memcpy(is_out ? far : near, is_out ? near : far, outline.run * size);
    }
}

static void check_spread_out(const blasmux_call *call, int place) {
    const int64_t stride = (1LL << 31) + 7;
    struct sample sample = sample_create(&seed, call, 0), expected = sample_solved(&sample);
    size_t bytes = outline_of(call, place).runs * stride * blasmux_element_size(call->precision);
    char *far = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(far != MAP_FAILED);
    madvise(far, bytes, MADV_NOHUGEPAGE);
    move_runs(&sample.call, place, far, stride, true);

    blasmux_call sent = send_sample(the_queue(), &sample), spread = sent;
    blasmux_buffer *buffer = NULL;
    EXPECT_OK(blasmux_buffer_wrap(the_device(), far, bytes, &buffer));
    blasmux_operand *operand = operand_in(&spread, place);
    *operand = (blasmux_operand){buffer, 0, operand->stride < 0 ? -stride : stride};
    if (call->routine == BLASMUX_IMATCOPY)
        spread.b.stride = stride;
    EXPECT_OK(call_on_buffers(the_queue(), &spread));
    fetch_sample(the_queue(), &sent, &sample);
    move_runs(&sample.call, place, far, stride, false);
    assert_true(samples_agree(&sample, &expected));
    blasmux_buffer_destroy(buffer);
    munmap(far, bytes);
    sample_destroy(&sample);
    sample_destroy(&expected);
}

TEST(strides_past_2_to_the_31_are_right_on_the_cpu_device) {
#ifdef __SANITIZE_THREAD__
    skip(); /* the sanitizer takes seconds over each mapping of this size */
#endif
    for (blasmux_call variant = {0}; next_variant(&variant);)
        for (int place = 0; place < AT_RESULT; place++) {
            blasmux_call call = draw_call(&seed, &variant, 2, 3);
            call.batch.count = call.batch.count > 0;
            call.x.stride *= random_between(&seed, 0, 2) ? 1 : -1;
            if (call.routine == BLASMUX_IMATCOPY) /* so that a and b are the same elements */
                call.m = call.n = 3, call.a.stride = call.b.stride = 4;
            if (outline_of(&call, place).has_stride &&
                (call.routine != BLASMUX_IMATCOPY || place == AT_A))
                check_spread_out(&call, place);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_cut_down_to_a_tiny_limit_gives_the_same_result),
        cmocka_unit_test(a_band_that_is_too_long_is_refused_untouched),
        cmocka_unit_test(a_norm_in_parts_keeps_its_range_and_its_nan),
        cmocka_unit_test(strides_past_2_to_the_31_are_right_on_the_cpu_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
