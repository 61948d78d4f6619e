/* Seeded level-3 problems on the named back end. The arguments are how many of each routine and
 * precision every trial draws, and a pattern for the tests to run. TEST_SEED gives other problems.
 */
#include "placement.h"
#include "variants.h"

#include "support/random.h"

static int rounds = 1;
static uint64_t seed;

struct trial {
    const char *tile, *memory;
    int largest[3]; /* m, n and k; each is at least a quarter of this */
    void (*adjust)(struct problem *problem);
};

static void check_problem(const struct trial *trial, blasmux_routine routine,
                          blasmux_precision precision) {
    int sizes[3];
    for (int i = 0; i < 3; i++)
        sizes[i] = random_between(&seed, (trial->largest[i] + 3) / 4, trial->largest[i]);
    struct problem problem =
        problem_draw(random_bits(&seed), routine, precision, sizes[0], sizes[1], sizes[2]);
    if (trial->adjust)
        trial->adjust(&problem);
    assert_true(problem_passes(problem));
    assert_ran_on_the_named_backend();
}

static void check_trial(struct trial trial) {
    assert_int_equal(blasmux_set("tile", trial.tile), BLASMUX_OK);
    assert_int_equal(blasmux_set("device_memory", trial.memory), BLASMUX_OK);
    for (int routine = FIRST_LEVEL_3; routine <= LAST_LEVEL_3; routine++)
        for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++)
            for (int round = 0; is_tested(routine, precision) && round < rounds; round++)
                check_problem(&trial, routine, precision);
}

TEST(problems_of_one_tile_are_right) {
    check_trial((struct trial){.largest = {3, 3, 3}});
    check_trial((struct trial){.largest = {70, 70, 70}});
}

TEST(problems_of_several_tiles_are_right) {
    check_trial((struct trial){.tile = "1", .largest = {4, 4, 4}});
    check_trial((struct trial){.tile = "3", .largest = {28, 28, 28}});
    check_trial((struct trial){.tile = "7", .largest = {30, 30, 30}});
    check_trial((struct trial){.tile = "32", .largest = {100, 100, 100}});
}

TEST(problems_larger_than_the_device_memory_are_right) {
    check_trial((struct trial){.memory = "64K", .largest = {110, 110, 110}});
    check_trial((struct trial){.tile = "16", .memory = "128K", .largest = {80, 80, 80}});
}

TEST(thin_problems_are_right) {
    check_trial((struct trial){.tile = "48", .largest = {250, 3, 40}});
    check_trial((struct trial){.memory = "128K", .largest = {3, 250, 10}});
}

TEST(flat_problems_are_right) {
    check_trial((struct trial){.tile = "40", .largest = {120, 120, 2}});
}

TEST(a_long_k_streams_through_a_small_c) {
    check_trial((struct trial){.largest = {8, 8, 6000}});
    check_trial((struct trial){.memory = "64K", .largest = {8, 8, 3000}});
}

static void share_inputs(struct problem *problem) {
    struct blas_call *call = &problem->call;
    call->m = call->n;
    if ((call->transa == 'N') == (call->transb == 'N'))
        call->k = call->n;
    problem->shares_a_b = true;
}

TEST(one_array_may_be_both_a_and_b) {
    check_trial((struct trial){.tile = "16", .largest = {50, 50, 50}, .adjust = share_inputs});
}

/* From the 17th row or column on, every offset is past 2^31 elements. */
static void spread_out(struct problem *problem) {
    problem->call.m = 18, problem->call.n = 19, problem->call.k = 20;
    for (int i = 0; i < 3; i++)
        problem->padding[i] += 1 << 27;
}

TEST(offsets_past_2_to_the_31_elements_are_right) {
#ifdef __SANITIZE_THREAD__
    skip(); /* the sanitizer takes seconds over each mapping of this size */
#endif
    check_trial((struct trial){.largest = {1, 1, 1}, .adjust = spread_out});
    check_trial((struct trial){.tile = "8", .largest = {1, 1, 1}, .adjust = spread_out});
}

int main(int count, char **arguments) {
    const char *first_seed = getenv("TEST_SEED");
    seed = first_seed ? strtoull(first_seed, NULL, 10) : 0;
    if (count > 1)
        rounds = (int)strtol(arguments[1], NULL, 10);
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(problems_of_one_tile_are_right),
        cmocka_unit_test(problems_of_several_tiles_are_right),
        cmocka_unit_test(problems_larger_than_the_device_memory_are_right),
        cmocka_unit_test(thin_problems_are_right),
        cmocka_unit_test(flat_problems_are_right),
        cmocka_unit_test(a_long_k_streams_through_a_small_c),
        cmocka_unit_test(one_array_may_be_both_a_and_b),
        cmocka_unit_test(offsets_past_2_to_the_31_elements_are_right),
    };
    return rounds > 0 ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
