/* Split math is as good as cuBLAS's own sgemm and cgemm wherever it is the default. */
#include "support/test.h"
#include "trial.h"

#include <blasmux/cblas.h>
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

/* A is not symmetric and its diagonal is not real, so reading the wrong element shows. */
static blasmux_status every_symm(const struct trial *trial) {
    static const float ONE[] = {1, 0};
    int64_t n = trial->n;
    blasmux_status status = BLASMUX_OK;
    for (int i = 0; i < 8 && status == BLASMUX_OK; i++) {
        blasmux_side side = i % 2 ? BLASMUX_LEFT : BLASMUX_RIGHT;
        blasmux_uplo uplo = i / 2 % 2 ? BLASMUX_UPPER : BLASMUX_LOWER;
        const float alpha[] = {i % 3 ? 1 : -1, (float)(i % 2)};
        const float *beta = i ? ONE : (const float[2]){0};
        status = trial->is_complex
                     ? (i / 4 ? blasmux_chemm : blasmux_csymm)(queue, BLASMUX_COLUMN_MAJOR, side,
                                                               uplo, n, n, alpha, SQUARE(a),
                                                               SQUARE(b), beta, SQUARE(c))
                     : blasmux_ssymm(queue, BLASMUX_COLUMN_MAJOR, side, uplo, n, n, alpha[0],
                                     SQUARE(a), SQUARE(b), beta[0], SQUARE(c));
    }
    return status;
}

TEST(symmetric_factors_are_read_from_their_own_triangle) {
    for (int i = 0; i < 4; i++) {
        int64_t n = i / 2 ? 2051 : 2048;
        struct trial trial = {n, n, n, i % 2, .routine = every_symm};
        assert_false(agrees(trial));
        trial.left = trial.right = SMALL_INTEGERS;
        assert_true(agrees(trial));
    }
}

TEST(unfit_values_take_the_native_symm_and_hemm) {
    for (int i = 0; i < 2; i++) {
        struct trial trial = {2048, 2048, 2048, i, .routine = every_symm};
        trial_create(&trial);
        must(blasmux_upload_vector(queue, sizeof(float), 1, &(float){FLT_TRUE_MIN}, 1, trial.b,
                                   250007, 1, true));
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

/* The symmetric factor is the left one if k = m, and otherwise the right one. */
static bool is_left(const struct trial *trial) {
    return trial->k == trial->m;
}

/* Adds its conjugate transpose to that factor. */
static void make_symmetric(const struct trial *trial) {
    static const float ONE[] = {1, 0};
    blasmux_buffer *factor = is_left(trial) ? trial->a : trial->b, *across = NULL;
    int64_t k = trial->k, reals = k * k * (trial->is_complex ? 2 : 1);
    must(
        blasmux_buffer_create(blasmux_queue_device(queue), (size_t)reals * sizeof(float), &across));
    must(trial->is_complex ? blasmux_comatcopy(queue, BLASMUX_COLUMN_MAJOR, BLASMUX_CONJ_TRANS, k,
                                               k, ONE, factor, 0, k, across, 0, k)
                           : blasmux_somatcopy(queue, BLASMUX_COLUMN_MAJOR, BLASMUX_TRANS, k, k, 1,
                                               factor, 0, k, across, 0, k));
    must(blasmux_saxpy(queue, reals, 1, across, 0, 1, factor, 0, 1));
    blasmux_buffer_destroy(across);
}

static blasmux_status symm_or_hemm(const struct trial *trial) {
    blasmux_side side = is_left(trial) ? BLASMUX_LEFT : BLASMUX_RIGHT;
    blasmux_buffer *a = is_left(trial) ? trial->a : trial->b,
                   *b = is_left(trial) ? trial->b : trial->a;
    int64_t m = trial->m, n = trial->n, k = trial->k;
    return trial->is_complex
               ? blasmux_chemm(queue, BLASMUX_COLUMN_MAJOR, side, BLASMUX_UPPER, m, n, trial->alpha,
                               a, 0, k, b, 0, m, trial->beta, trial->c, 0, m)
               : blasmux_ssymm(queue, BLASMUX_COLUMN_MAJOR, side, BLASMUX_UPPER, m, n, 1, a, 0, k,
                               b, 0, m, 0, trial->c, 0, m);
}

static void symm_or_hemm_from_host(const struct trial *trial, const float *left, const float *right,
                                   float *c) {
    enum CBLAS_SIDE side = is_left(trial) ? CblasLeft : CblasRight;
    const float *a = is_left(trial) ? left : right, *b = is_left(trial) ? right : left;
    int m = (int)trial->m, n = (int)trial->n, k = (int)trial->k;
    if (trial->is_complex)
        cblas_chemm(CblasColMajor, side, CblasUpper, m, n, trial->alpha, a, k, b, m, trial->beta, c,
                    m);
    else
        cblas_ssymm(CblasColMajor, side, CblasUpper, m, n, 1, a, k, b, m, 0, c, m);
}

TEST(errors_of_symm_and_hemm_stay_within_it) {
    static const int64_t SHAPES[][4] = {
        {2048, 2048, 2048},  {3001, 3001, 3001},   {5000, 5000, 5000},    {8192, 8192, 8192},
        {8000, 720, 8000},   {720, 8000, 8000},    {1024, 4300, 1024},    {4300, 1024, 1024},
        {9000, 5001, 5001},  {10000, 2000, 10000}, {4096, 3000, 4096, 1}, {512, 4200, 512, 1},
        {3000, 800, 800, 1}, {400, 6000, 6000, 1}};
    int misses = 0;
    for (int i = 0; i < LENGTH(SHAPES); i++) {
        struct trial trial = {SHAPES[i][0],
                              SHAPES[i][1],
                              SHAPES[i][2],
                              SHAPES[i][3],
                              .alpha = {1},
                              .routine = symm_or_hemm,
                              .prepare = make_symmetric};
        misses += count_misses(trial);
        trial.from_host = symm_or_hemm_from_host;
        misses += count_misses(trial);
    }
    assert_int_equal(misses, 0);
}

static void share_factors(const struct trial *trial) {
    must(blasmux_scopy(queue, trial->n * trial->k, trial->a, 0, 1, trial->b, 0, 1));
}

static blasmux_status both_triangles(const struct trial *trial) {
    must(syrk(trial));
    return blasmux_ssyrk(queue, BLASMUX_COLUMN_MAJOR, BLASMUX_UPPER, BLASMUX_NO_TRANS, trial->n,
                         trial->k, 1, SQUARE(a), 0, SQUARE(c));
}

static void both_triangles_from_host(const struct trial *trial, const float *a, const float *b,
                                     float *c) {
    (void)b;
    int n = (int)trial->n, k = (int)trial->k;
    cblas_ssyrk(CblasColMajor, CblasLower, CblasNoTrans, n, k, 1, a, n, 0, c, n);
    cblas_ssyrk(CblasColMajor, CblasUpper, CblasNoTrans, n, k, 1, a, n, 0, c, n);
}

TEST(errors_of_syrk_from_host_memory_stay_within_it) {
    static const int64_t SHAPES[][2] = {
        {2304, 2304}, {3001, 6002}, {4096, 1024}, {8192, 8192}, {2304, 40000}};
    int misses = 0;
    for (int i = 0; i < LENGTH(SHAPES); i++) {
        int64_t n = SHAPES[i][0];
        misses += count_misses((struct trial){
            n, n, SHAPES[i][1], .transb = BLASMUX_TRANS, .alpha = {1}, .routine = both_triangles,
            .prepare = share_factors, .from_host = both_triangles_from_host});
    }
    assert_int_equal(misses, 0);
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
        cmocka_unit_test(symmetric_factors_are_read_from_their_own_triangle),
        cmocka_unit_test(unfit_values_take_the_native_symm_and_hemm),
        cmocka_unit_test(errors_from_host_memory_stay_within_the_same_bound),
        cmocka_unit_test(every_tile_of_a_large_product_from_host_memory_uses_it),
        cmocka_unit_test(errors_of_symm_and_hemm_stay_within_it),
        cmocka_unit_test(errors_of_syrk_from_host_memory_stay_within_it),
        cmocka_unit_test(a_small_memory_allowance_turns_it_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
