/* Split math is as good as cuBLAS's own sgemm and cgemm wherever it is the default. */
#include "checks.h"

#include <blasmux/cblas.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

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

static void gemm_from_host(const struct trial *trial, const float *a, const float *b, float *c) {
    int m = (int)trial->m, n = (int)trial->n, k = (int)trial->k;
    if (trial->is_complex)
        cblas_cgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, trial->alpha, a, m, b, k,
                    trial->beta, c, m);
    else
        cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, trial->alpha[0], a, m, b, k,
                    trial->beta[0], c, m);
}

/* The engine cuts these into tiles, and most of them along k too. cuBLAS gets them whole. */
TEST(errors_from_host_memory_stay_within_the_same_bound) {
    static const int64_t SHAPES[][4] = {
        {4096, 4096, 4096},  {8192, 8192, 8192}, {5000, 5000, 5000},    {8192, 8192, 1024},
        {2560, 2560, 16384}, {6100, 4203, 7001}, {4096, 4096, 4096, 1}, {2500, 3001, 2700, 1}};
    int misses = 0;
    for (int i = 0; i < LENGTH(SHAPES); i++)
        misses +=
            count_misses((struct trial){SHAPES[i][0], SHAPES[i][1], SHAPES[i][2], SHAPES[i][3],
                                        .alpha = {i % 2 ? 1 : 0.3F}, .from_host = gemm_from_host});
    assert_int_equal(misses, 0);
}

/* On signed data, a single native tile would bring the worst error up to that of cuBLAS. */
TEST(every_tile_of_a_large_product_from_host_memory_uses_it) {
    for (int i = 0; i < 2; i++) {
        int64_t n = i ? 4096 : 8192;
        struct errors errors =
            errors_of((struct trial){n, n, n, i, .alpha = {1}, .from_host = gemm_from_host});
        assert_true(errors.split < errors.native / 3);
    }
}

TEST(a_small_memory_allowance_turns_it_off) {
    must(blasmux_set("device_memory", "1G"));
    assert_true(agrees((struct trial){2048, 2048, 2048, .alpha = {1}}));
    must(blasmux_set("device_memory", NULL));
}

int main(void) {
    start_or_skip();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_stay_within_a_quarter_of_the_native_ones),
        cmocka_unit_test(so_do_they_with_every_option),
        cmocka_unit_test(so_do_they_for_a_million_terms),
        cmocka_unit_test(products_with_permutations_and_of_small_integers_are_exact),
        cmocka_unit_test(unfit_values_take_the_native_routine),
        cmocka_unit_test(errors_from_host_memory_stay_within_the_same_bound),
        cmocka_unit_test(every_tile_of_a_large_product_from_host_memory_uses_it),
        cmocka_unit_test(a_small_memory_allowance_turns_it_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
