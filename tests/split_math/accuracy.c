/* Split math is as good as cuBLAS's own sgemm and cgemm wherever it is the default. */
#include "support/test.h"
#include "trial.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define WORST_RATIO 1.25

static bool agrees(struct trial trial) {
    trial_create(&trial);
    bool is_same = trial_agrees(&trial);
    trial_destroy(&trial);
    return is_same;
}

static struct errors errors_of(struct trial trial) {
    trial_create(&trial);
    struct errors errors = trial_errors(&trial);
    trial_destroy(&trial);
    return errors;
}

static int count_misses(struct trial trial) {
    int misses = 0;
    printf("%cgemm %ld %ld %ld:", trial.is_complex ? 'c' : 's', trial.m, trial.n, trial.k);
    for (enum data data = SIGNED; data <= CANCELLING; data++) {
        trial.left = trial.right = data;
        struct errors errors = errors_of(trial);
        printf(" %.1f/%.1f", errors.split, errors.native);
        misses += !(errors.split <= WORST_RATIO * errors.native);
    }
    puts(misses ? " too large" : "");
    return misses;
}

/* The shapes lie on both sides of each limit, and at the start of each length of slice. */
TEST(errors_stay_within_a_quarter_of_the_native_ones) {
    static const int64_t SHAPES[][3] = {
        {2048, 2048, 256},  {2048, 2048, 1024},  {2048, 2048, 1500},  {2048, 2048, 4096},
        {2048, 2048, 8192}, {2048, 2048, 65536}, {1280, 1280, 8192},  {2304, 2304, 1024},
        {2304, 2304, 4096}, {2176, 2176, 8192},  {2560, 1792, 16384}, {768, 5632, 1024},
        {768, 5632, 4096},  {5632, 768, 8192},   {1024, 4224, 8192},  {2944, 2944, 4096},
        {4096, 4096, 1024}, {4096, 4096, 4096},  {2100, 2101, 32768}, {4099, 4101, 4097},
        {5000, 5000, 5000}, {4600, 4400, 12288}};
    int misses = 0;
    for (int i = 0; i < LENGTH(SHAPES); i++)
        misses +=
            count_misses((struct trial){SHAPES[i][0], SHAPES[i][1], SHAPES[i][2], .alpha = {1}});
    assert_int_equal(misses, 0);
}

TEST(so_do_they_with_every_option) {
    int misses = 0;
    for (int i = 0; i < 13; i++) {
        bool is_complex = i >= 4;
        int option = is_complex ? i - 4 : i, kinds = is_complex ? 3 : 2;
        misses += count_misses((struct trial){2051 + 5 * (i % 2),
                                              2056,
                                              1030 + 1100 * (i % 3),
                                              is_complex,
                                              BLASMUX_NO_TRANS + option % kinds,
                                              BLASMUX_NO_TRANS + option / kinds,
                                              {0.3F, -0.2F},
                                              {i % 3 ? 0.7F : 0, i % 3 ? 0.1F : 0},
                                              .offset = i % 4 / 2});
    }
    /* Then shapes that nobody chose. */
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 20; i++) {
        int64_t m = 1000 + nrand48(seed) % 5000, n = 2000 + nrand48(seed) % 4000;
        misses += count_misses((struct trial){m, n, (int64_t)(1024 * pow(16, erand48(seed))),
                                              i % 5 == 0, BLASMUX_NO_TRANS + i % 2,
                                              BLASMUX_NO_TRANS + i / 2 % 2, .alpha = {1}});
    }
    misses += count_misses((struct trial){9000, 8500, 1024, .alpha = {1}, .beta = {100}});
    assert_int_equal(misses, 0);
}

TEST(so_do_they_for_a_million_terms) {
    blasmux_device_entry entry;
    must(blasmux_device_describe(blasmux_queue_device(queue), &entry));
    if (entry.info.memory < 64ULL << 30)
        skip();
    assert_int_equal(count_misses((struct trial){2048, 2048, 1000000, .alpha = {1}}), 0);
}

TEST(products_with_permutations_and_of_small_integers_are_exact) {
    static const enum data PAIRS[][2] = {{WIDE, IDENTITY},
                                         {IDENTITY, WIDE},
                                         {WIDE, PERMUTATION},
                                         {PERMUTATION, WIDE},
                                         {SMALL_INTEGERS, SMALL_INTEGERS}};
    for (int i = 0; i < 2 * LENGTH(PAIRS); i++)
        assert_true(errors_of((struct trial){2048, 2048, 2048, i % 2, .alpha = {1},
                                             .left = PAIRS[i / 2][0], .right = PAIRS[i / 2][1]})
                        .split == 0);
}

TEST(unfit_values_take_the_native_routine) {
    const float values[] = {INFINITY, -INFINITY, NAN,       FLT_TRUE_MIN,
                            FLT_MIN,  -FLT_MAX,  0x1p-110F, 0x1p120F};
    for (int i = 0; i < 2 * LENGTH(values); i++) {
        struct trial trial = {
            2048, 2048, 2048, i % 3 == 0, .alpha = {0.5F}, .beta = {i % 4 < 2 ? 0 : 2}};
        trial_create(&trial);
        assert_false(trial_agrees(&trial));
        must(blasmux_upload_vector(queue, sizeof(float), 1, &values[i / 2], 1,
                                   i % 2 ? trial.a : trial.b, 250007L * i, 1, true));
        assert_true(trial_agrees(&trial));
        trial_destroy(&trial);
    }
}

#define SQUARE(matrix) trial->matrix, 0, trial->n
#define LOWER queue, BLASMUX_COLUMN_MAJOR, BLASMUX_LOWER, BLASMUX_NO_TRANS, trial->n, trial->k, 1
#define LEFT queue, BLASMUX_COLUMN_MAJOR, BLASMUX_LEFT, BLASMUX_UPPER

static blasmux_status syrk(const struct trial *trial) {
    return blasmux_ssyrk(LOWER, SQUARE(a), 0, SQUARE(c));
}

static blasmux_status syr2k(const struct trial *trial) {
    return blasmux_ssyr2k(LOWER, SQUARE(a), SQUARE(b), 0, SQUARE(c));
}

static blasmux_status symm(const struct trial *trial) {
    return blasmux_ssymm(LEFT, trial->m, trial->n, 1, SQUARE(a), SQUARE(b), 0, SQUARE(c));
}

static blasmux_status trmm(const struct trial *trial) {
    must(blasmux_scopy(queue, trial->m * trial->n, trial->b, 0, 1, trial->c, 0, 1));
    return blasmux_strmm(LEFT, BLASMUX_TRANS, BLASMUX_NON_UNIT, trial->m, trial->n, 1, SQUARE(a),
                         SQUARE(c));
}

/* They round differently, so they do use it; and on whole numbers they must agree exactly. */
TEST(other_routines_use_it_for_their_bulk) {
    blasmux_status (*const routines[])(const struct trial *) = {syrk, syr2k, symm, trmm};
    for (int i = 0; i < LENGTH(routines); i++) {
        struct trial trial = {4500, 4500, 4500, .routine = routines[i]};
        assert_false(agrees(trial));
        trial.left = trial.right = SMALL_INTEGERS;
        assert_true(agrees(trial));
    }
}

TEST(a_small_memory_allowance_turns_it_off) {
    must(blasmux_set("device_memory", "1G"));
    assert_true(agrees((struct trial){2048, 2048, 2048, .alpha = {1}}));
    must(blasmux_set("device_memory", NULL));
}

int main(void) {
    trials_start();
    if (agrees((struct trial){4096, 4096, 4096, .alpha = {1}})) {
        puts("This device or this build has no split math.");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_stay_within_a_quarter_of_the_native_ones),
        cmocka_unit_test(so_do_they_with_every_option),
        cmocka_unit_test(so_do_they_for_a_million_terms),
        cmocka_unit_test(products_with_permutations_and_of_small_integers_are_exact),
        cmocka_unit_test(unfit_values_take_the_native_routine),
        cmocka_unit_test(other_routines_use_it_for_their_bulk),
        cmocka_unit_test(a_small_memory_allowance_turns_it_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
