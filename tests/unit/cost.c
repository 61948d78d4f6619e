/* The cost model on made-up machines. */
#include "select/cost.h"

#include "draw.h"
#include "support/test.h"

#include <fenv.h>
#include <math.h>

struct machine {
    struct rates rates;
    int threads;
    size_t memory;
};

/* In flops and bytes a second. */
static struct machine machine_with(double singles, double doubles, double link, int threads) {
    struct machine machine = {BUILT_IN_RATES, threads, (size_t)8 << 30};
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++)
        machine.rates.device.flop[precision] =
            1 / (blasmux_is_double(precision) ? doubles : singles);
    machine.rates.device.link_byte = 1 / link;
    return machine;
}

static struct machine data_centre(int threads) {
    return machine_with(50e12, 50e12, 50e9, threads);
}

static struct device_limits limits_of(const struct machine *machine) {
    return (struct device_limits){MIN(MAX(machine->threads, 1), 16), machine->memory,
                                  (size_t)2 << 30, false};
}

static double on_device(struct machine machine, blasmux_call call) {
    return predict_device(&machine.rates.device, &call, limits_of(&machine));
}

static double on_cpu(struct machine machine, blasmux_call call) {
    return predict_cpu(&machine.rates.cpu, &call, machine.threads);
}

static bool offloads(struct machine machine, blasmux_call call) {
    return beats_cpu(on_device(machine, call), on_cpu(machine, call));
}

static blasmux_call square(blasmux_precision precision, int64_t n) {
    return sample_call(BLASMUX_GEMM, precision, n, n, n);
}

static blasmux_call dgemm(int64_t m, int64_t n, int64_t k) {
    return sample_call(BLASMUX_GEMM, BLASMUX_D, m, n, k);
}

static int64_t crossover(struct machine machine, blasmux_precision precision) {
    int64_t n = 8;
    while (n < 100000 && !offloads(machine, square(precision, n)))
        n += n / 8;
    return n;
}

static void assert_within(double value, double least, double most) {
    if (!(value >= least && value <= most))
        fail_msg("%g is not from %g to %g", value, least, most);
}

TEST(a_data_centre_card_takes_all_but_small_calls) {
    for (blasmux_routine routine = BLASMUX_GEMM; routine <= BLASMUX_TRSM; routine++) {
        blasmux_call large = sample_call(routine, BLASMUX_Z, 2000, 2000, 2000);
        if (is_batch(&large))
            continue;
        assert_true(offloads(data_centre(16), large));
        assert_false(offloads(data_centre(16), sample_call(routine, BLASMUX_Z, 32, 32, 32)));
    }
}

TEST(huge_calls_run_at_the_rate_of_the_arithmetic) {
    blasmux_call call = square(BLASMUX_D, 16384);
    assert_within(flops_of(&call) / on_device(data_centre(16), call), 25e12, 50e12);
    assert_within(flops_of(&call) / on_cpu(data_centre(1), call), 45e9, 50e9);
}

TEST(a_consumer_card_gets_singles_and_leaves_doubles_to_a_large_cpu) {
    struct machine machine = machine_with(20e12, 20e12 / 64, 24e9, 16);
    for (int64_t n = 1024; n <= 16384; n *= 2) {
        assert_true(offloads(machine, square(BLASMUX_S, n)));
        assert_true(offloads(machine, square(BLASMUX_C, n)));
        assert_false(offloads(machine, square(BLASMUX_D, n)));
        assert_false(offloads(machine, square(BLASMUX_Z, n)));
    }
    machine.threads = 2;
    assert_true(offloads(machine, square(BLASMUX_D, 2048)));
}

TEST(an_integrated_gpu_wins_only_against_few_threads) {
    struct machine machine = machine_with(500e9, 30e9, 15e9, 8);
    machine.rates.device.overhead = 200e-6;
    assert_true(crossover(machine, BLASMUX_S) >= 100000);
    machine.threads = 2;
    assert_in_range(crossover(machine, BLASMUX_S), 250, 1000);
    assert_true(crossover(machine, BLASMUX_D) >= 100000);
}

TEST(a_slow_link_needs_more_work_for_each_byte) {
    struct machine thunderbolt = machine_with(50e12, 50e12, 2.5e9, 16);
    struct machine one_lane = machine_with(50e12, 50e12, 0.8e9, 16);
    assert_in_range(crossover(data_centre(16), BLASMUX_D), 128, 512);
    assert_in_range(crossover(thunderbolt, BLASMUX_D), 1500, 4000);
    assert_in_range(crossover(one_lane, BLASMUX_D), 5000, 12000);
    assert_true(offloads(data_centre(16), dgemm(8000, 8000, 256)));
    assert_false(offloads(thunderbolt, dgemm(8000, 8000, 256)));
}

TEST(more_cpu_threads_raise_the_crossover) {
    assert_true(crossover(data_centre(1), BLASMUX_D) < crossover(data_centre(16), BLASMUX_D));
    assert_true(offloads(data_centre(128), square(BLASMUX_D, 4096)));
    assert_false(offloads(data_centre(128), dgemm(4096, 4096, 8)));
}

TEST(threads_do_not_help_a_solve_with_one_right_hand_side) {
    blasmux_call narrow = sample_call(BLASMUX_TRSM, BLASMUX_D, 2000, 1, 0), wide = narrow;
    wide.side = 'R';
    wide.n = 200;
    assert_within(on_cpu(data_centre(1), narrow) / on_cpu(data_centre(16), narrow), 1, 1);
    assert_within(on_cpu(data_centre(1), wide) / on_cpu(data_centre(16), wide), 3, 16);
}

TEST(a_small_gemmtr_costs_the_cpu_a_whole_gemm) {
    blasmux_call gemmtr = sample_call(BLASMUX_GEMMTR, BLASMUX_D, 0, 10, 3000);
    assert_true(on_cpu(data_centre(2), gemmtr) == on_cpu(data_centre(2), dgemm(10, 10, 3000)));
}

TEST(a_library_that_hides_its_threads_counts_as_one) {
    assert_true(on_cpu(data_centre(0), dgemm(500, 500, 500)) ==
                on_cpu(data_centre(1), dgemm(500, 500, 500)));
}

TEST(tiles_for_a_small_memory_pay_for_repeated_transfers) {
    struct machine roomy = machine_with(50e12, 50e12, 6e9, 16), cramped = roomy;
    cramped.memory = 4 << 20;
    assert_true(on_device(cramped, dgemm(256, 256, 256)) == on_device(roomy, dgemm(256, 256, 256)));
    assert_true(on_device(cramped, dgemm(8192, 8192, 8192)) >
                10 * on_device(roomy, dgemm(8192, 8192, 8192)));
    assert_true(offloads(roomy, dgemm(8192, 8192, 8192)));
    assert_false(offloads(cramped, dgemm(8192, 8192, 8192)));
}

TEST(an_array_passed_twice_travels_once) {
    static double memory;
    blasmux_call call = dgemm(200, 200, 100000), same = call;
    same.a.base = same.b.base = &memory;
    assert_within(on_device(data_centre(16), same) / on_device(data_centre(16), call), 0.45, 0.65);
}

static blasmux_call batch_of(int64_t count, int64_t n) {
    blasmux_call call = square(BLASMUX_D, n);
    call.routine = BLASMUX_GEMM_BATCH_STRIDED;
    call.batch.count = count;
    call.batch.a = call.batch.b = call.batch.c = n * n;
    return call;
}

TEST(a_batch_costs_its_bytes_and_not_a_call_for_each_product) {
    const struct machine machine = data_centre(16);
    blasmux_call tiny = batch_of(100000, 8), middling = batch_of(1000, 200);
    double link = 2 * 8 * 8 * 8 * 100000 / 50e9;
    assert_within(on_device(machine, tiny), link, 3 * link);
    assert_true(beats_cpu(on_device(machine, middling),
                          predict_cpu_batch(&machine.rates.cpu, &middling, 2, 2) / 2));
    assert_within(predict_cpu_batch(&machine.rates.cpu, &middling, 16, 16) /
                      on_cpu(data_centre(1), square(BLASMUX_D, 200)),
                  1000.0 / 16, 1000.0 / 6);

    struct device_limits unbatched = limits_of(&machine);
    unbatched.launches_each_product = true;
    assert_true(predict_device(&machine.rates.device, &tiny, unbatched) >
                10 * predict_cpu_batch(&machine.rates.cpu, &tiny, 1, 1));
}

TEST(a_near_tie_goes_to_the_cpu) {
    assert_false(beats_cpu(0.98, 1));
    assert_true(beats_cpu(0.8, 1));
}

TEST(any_call_gets_a_time_without_a_floating_point_exception) {
    uint64_t seed = 1;
    feclearexcept(FE_ALL_EXCEPT);
    for (int i = 0; i < 20000; i++) {
        struct machine machine = data_centre(i % 130);
        machine.memory = (size_t)1 << (i % 41);
        blasmux_call call = draw_call(&seed, i % 2 ? 1e7 : 100);
        assert_within(on_cpu(machine, call), 1e-9, 1e18);
        assert_within(on_device(machine, call), 1e-9, 1e18);
    }
    assert_false(fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT));
}

/* The selector skips the prediction wherever the bound already loses. */
TEST(the_quick_bound_never_passes_the_prediction) {
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        struct machine machine = data_centre(i % 20);
        machine.memory = (size_t)1 << (16 + i % 25);
        blasmux_call call = draw_call(&seed, i % 2 ? 1e5 : 100);
        assert_within(least_on_device(&machine.rates.device, &call), 1e-5,
                      on_device(machine, call));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_data_centre_card_takes_all_but_small_calls),
        cmocka_unit_test(huge_calls_run_at_the_rate_of_the_arithmetic),
        cmocka_unit_test(a_consumer_card_gets_singles_and_leaves_doubles_to_a_large_cpu),
        cmocka_unit_test(an_integrated_gpu_wins_only_against_few_threads),
        cmocka_unit_test(a_slow_link_needs_more_work_for_each_byte),
        cmocka_unit_test(more_cpu_threads_raise_the_crossover),
        cmocka_unit_test(threads_do_not_help_a_solve_with_one_right_hand_side),
        cmocka_unit_test(a_small_gemmtr_costs_the_cpu_a_whole_gemm),
        cmocka_unit_test(a_library_that_hides_its_threads_counts_as_one),
        cmocka_unit_test(tiles_for_a_small_memory_pay_for_repeated_transfers),
        cmocka_unit_test(an_array_passed_twice_travels_once),
        cmocka_unit_test(a_batch_costs_its_bytes_and_not_a_call_for_each_product),
        cmocka_unit_test(a_near_tie_goes_to_the_cpu),
        cmocka_unit_test(any_call_gets_a_time_without_a_floating_point_exception),
        cmocka_unit_test(the_quick_bound_never_passes_the_prediction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
