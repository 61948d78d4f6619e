/* The probe's fit recovers machines that are far from the built-in one. */
#include "probe/fit.h"

#include "draw.h"
#include "select/cost.h"
#include "support/random.h"
#include "support/test.h"

#include <math.h>

enum { SAMPLES = 300, DISTURBED_ONE_IN = 15 };

static double seconds_on(const struct rates *rates, bool is_device, const struct sample *sample) {
    return is_device ? predict_in_one_go(&rates->device, &sample->call, sample->threads)
                     : predict_cpu(&rates->cpu, &sample->call, sample->threads);
}

static struct sample draw_sample(uint64_t *seed, const struct rates *truth, bool is_device) {
    struct sample sample = {.call = draw_call(seed, 2000)};
    sample.threads = 1 << random_between(seed, 0, 4);
    sample.seconds = seconds_on(truth, is_device, &sample);
    return sample;
}

/* Fits noisy timings, some of them ten times too long, and tries the result on other calls. */
static struct rates expect_recovery(const struct rates *truth, bool is_device) {
    static struct sample samples[SAMPLES];
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        samples[i] = draw_sample(&seed, truth, is_device);
        samples[i].seconds *= (1 + 0.1 * random_real(&seed)) * (i % DISTURBED_ONE_IN ? 1 : 10);
    }
    struct rates found = BUILT_IN_RATES;
    if (is_device)
        fit_device(&found.device, (struct samples){samples, SAMPLES});
    else
        fit_cpu(&found.cpu, (struct samples){samples, SAMPLES});
    int close = 0;
    for (int i = 0; i < 100; i++) {
        struct sample sample = draw_sample(&seed, truth, is_device);
        close += fabs(log(seconds_on(&found, is_device, &sample) / sample.seconds)) < 0.2;
    }
    assert_in_range(close, 90, 100);
    return found;
}

TEST(finds_a_cpu_library_that_is_fifty_times_slower) {
    struct rates truth = BUILT_IN_RATES;
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        truth.cpu.flop[precision] *= 50;
        truth.cpu.byte[precision] *= 4;
    }
    expect_recovery(&truth, false);
}

TEST(finds_slow_threads_and_the_threshold_of_syrk) {
    struct rates truth = BUILT_IN_RATES;
    truth.cpu.overhead *= 10;
    truth.cpu.syrk_rows = 4;
    assert_in_range(lround(expect_recovery(&truth, false).cpu.syrk_rows), 3, 6);
}

TEST(finds_a_slow_link_and_a_slow_driver) {
    struct rates truth = BUILT_IN_RATES;
    truth.device.link_byte *= 30;
    truth.device.overhead *= 20;
    truth.device.habits[TRSM].step *= 5;
    assert_float_equal(expect_recovery(&truth, true).device.link_byte / truth.device.link_byte, 1,
                       0.2);
}

TEST(no_samples_leave_the_rates_as_they_were) {
    struct rates rates = BUILT_IN_RATES;
    fit_cpu(&rates.cpu, (struct samples){0});
    fit_device(&rates.device, (struct samples){0});
    assert_memory_equal(&rates, &BUILT_IN_RATES, sizeof rates);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_cpu_library_that_is_fifty_times_slower),
        cmocka_unit_test(finds_slow_threads_and_the_threshold_of_syrk),
        cmocka_unit_test(finds_a_slow_link_and_a_slow_driver),
        cmocka_unit_test(no_samples_leave_the_rates_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
