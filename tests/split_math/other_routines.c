/* Split math is as good as cuBLAS's own routines in the rest of level 3. Each trial's data is
 * arranged so that the routine's answer is that of a gemm. */
#include "checks.h"

#include <blasmux/cblas.h>
#include <float.h>

#define SQUARE(matrix) trial->matrix, 0, trial->n
#define LEFT queue, BLASMUX_COLUMN_MAJOR, BLASMUX_LEFT, BLASMUX_UPPER

static const float ONE[] = {1, 0}, ZERO[] = {0, 0};

static int count_misses_both_ways(struct trial trial) {
    int misses = count_misses(trial);
    trial.from_host = NULL;
    return misses + count_misses(trial);
}

/* A is not symmetric and its diagonal is not real, so reading the wrong element shows. */
static blasmux_status every_symm(const struct trial *trial) {
    int64_t n = trial->n;
    blasmux_status status = BLASMUX_OK;
    for (int i = 0; i < 8 && status == BLASMUX_OK; i++) {
        blasmux_side side = i % 2 ? BLASMUX_LEFT : BLASMUX_RIGHT;
        blasmux_uplo uplo = i / 2 % 2 ? BLASMUX_UPPER : BLASMUX_LOWER;
        const float alpha[] = {i % 3 ? 1 : -1, (float)(i % 2)};
        const float *beta = i ? ONE : ZERO;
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

/* The symmetric factor is the left one if k = m, and otherwise the right one. */
static bool is_left(const struct trial *trial) {
    return trial->k == trial->m;
}

/* Adds its conjugate transpose to that factor. */
static void make_symmetric(const struct trial *trial) {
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

TEST(errors_of_symm_and_hemm_stay_within_the_bound) {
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
                              .prepare = make_symmetric,
                              .from_host = symm_or_hemm_from_host};
        misses += count_misses_both_ways(trial);
    }
    assert_int_equal(misses, 0);
}

/* The others have a triangular output. Both triangles are computed, to make a whole product. */
#define RESIDENT queue, BLASMUX_COLUMN_MAJOR, uplo, BLASMUX_NO_TRANS
#define FROM_HOST CblasColMajor, uplo, CblasNoTrans

/* Every `step`th column of `from` replaces the column `shift` places after it in `to`. */
static void copy_columns(const struct trial *trial, blasmux_buffer *from, blasmux_buffer *to,
                         int step, int shift) {
    int64_t reals = trial->n * (trial->is_complex ? 2 : 1);
    must(blasmux_somatcopy(queue, BLASMUX_COLUMN_MAJOR, BLASMUX_NO_TRANS, reals, trial->k / step, 1,
                           from, 0, step * reals, to, shift * reals, step * reals));
}

static void share_factors(const struct trial *trial) {
    copy_columns(trial, trial->a, trial->b, 1, 0);
}

static blasmux_status rank_k(const struct trial *trial) {
    for (int uplo = BLASMUX_UPPER; uplo <= BLASMUX_LOWER; uplo++)
        must((trial->is_complex ? blasmux_cherk : blasmux_ssyrk)(RESIDENT, trial->n, trial->k, 1,
                                                                 SQUARE(a), 0, SQUARE(c)));
    return BLASMUX_OK;
}

static void rank_k_from_host(const struct trial *trial, const float *a, const float *b, float *c) {
    (void)b;
    int n = (int)trial->n, k = (int)trial->k;
    for (int uplo = BLASMUX_UPPER; uplo <= BLASMUX_LOWER; uplo++) {
        if (trial->is_complex)
            cblas_cherk(FROM_HOST, n, k, 1, a, n, 0, c, n);
        else
            cblas_ssyrk(FROM_HOST, n, k, 1, a, n, 0, c, n);
    }
}

/* Makes A B' the rank-2k update by the even columns of A and of B. */
static void interleave_factors(const struct trial *trial) {
    copy_columns(trial, trial->a, trial->b, 2, 1);
    copy_columns(trial, trial->b, trial->a, 2, 1);
}

static blasmux_status rank_2k(const struct trial *trial) {
    int64_t n = trial->n, k = trial->k / 2;
    for (int uplo = BLASMUX_UPPER; uplo <= BLASMUX_LOWER; uplo++)
        must(trial->is_complex ? blasmux_cher2k(RESIDENT, n, k, ONE, trial->a, 0, 2 * n, trial->b,
                                                0, 2 * n, 0, SQUARE(c))
                               : blasmux_ssyr2k(RESIDENT, n, k, 1, trial->a, 0, 2 * n, trial->b, 0,
                                                2 * n, 0, SQUARE(c)));
    return BLASMUX_OK;
}

static void rank_2k_from_host(const struct trial *trial, const float *a, const float *b, float *c) {
    int n = (int)trial->n, k = (int)trial->k / 2;
    for (int uplo = BLASMUX_UPPER; uplo <= BLASMUX_LOWER; uplo++) {
        if (trial->is_complex)
            cblas_cher2k(FROM_HOST, n, k, ONE, a, 2 * n, b, 2 * n, 0, c, n);
        else
            cblas_ssyr2k(FROM_HOST, n, k, 1, a, 2 * n, b, 2 * n, 0, c, n);
    }
}

static blasmux_status gemmtr(const struct trial *trial) {
    int64_t n = trial->n, k = trial->k;
    for (int uplo = BLASMUX_UPPER; uplo <= BLASMUX_LOWER; uplo++)
        must(trial->is_complex ? blasmux_cgemmtr(RESIDENT, trial->transb, n, k, ONE, SQUARE(a),
                                                 SQUARE(b), ZERO, SQUARE(c))
                               : blasmux_sgemmtr(RESIDENT, trial->transb, n, k, 1, SQUARE(a),
                                                 SQUARE(b), 0, SQUARE(c)));
    return BLASMUX_OK;
}

static void gemmtr_from_host(const struct trial *trial, const float *a, const float *b, float *c) {
    int n = (int)trial->n, k = (int)trial->k;
    for (int uplo = BLASMUX_UPPER; uplo <= BLASMUX_LOWER; uplo++) {
        if (trial->is_complex)
            cblas_cgemmtr(FROM_HOST, CblasTrans, n, k, ONE, a, n, b, n, ZERO, c, n);
        else
            cblas_sgemmtr(FROM_HOST, CblasTrans, n, k, 1, a, n, b, n, 0, c, n);
    }
}

static void check_updates(struct trial trial) {
    static const int64_t SHAPES[][3] = {{2304, 2304},     {3001, 6004},    {4096, 1024},
                                        {4500, 2048},     {8192, 8192},    {2304, 40000},
                                        {1700, 12000, 1}, {3001, 3400, 1}, {4096, 1024, 1},
                                        {6000, 1024, 1},  {8000, 512, 1}};
    int misses = 0;
    for (int i = 0; i < LENGTH(SHAPES); i++) {
        trial.m = trial.n = SHAPES[i][0];
        trial.k = SHAPES[i][1];
        trial.is_complex = SHAPES[i][2];
        misses += count_misses_both_ways(trial);
    }
    assert_int_equal(misses, 0);
}

TEST(so_do_those_of_syrk_and_herk) {
    check_updates((struct trial){.transb = BLASMUX_CONJ_TRANS,
                                 .alpha = {1},
                                 .routine = rank_k,
                                 .prepare = share_factors,
                                 .from_host = rank_k_from_host});
}

TEST(so_do_those_of_syr2k_and_her2k) {
    check_updates((struct trial){.transb = BLASMUX_CONJ_TRANS,
                                 .alpha = {1},
                                 .routine = rank_2k,
                                 .prepare = interleave_factors,
                                 .from_host = rank_2k_from_host});
}

/* cuBLAS has no routine to compare with for a conjugated factor. */
TEST(so_do_those_of_gemmtr) {
    check_updates((struct trial){
        .transb = BLASMUX_TRANS, .alpha = {1}, .routine = gemmtr, .from_host = gemmtr_from_host});
}

static void clear_lower_triangle(const struct trial *trial) {
    int64_t parts = trial->is_complex ? 2 : 1, m = trial->m;
    for (int64_t column = 0; column + 1 < m; column++)
        must(blasmux_sscal(queue, (m - column - 1) * parts, 0, trial->a,
                           (column * m + column + 1) * parts, 1));
}

static blasmux_status trmm(const struct trial *trial) {
    int64_t m = trial->m, n = trial->n;
    must(blasmux_scopy(queue, m * n * (trial->is_complex ? 2 : 1), trial->b, 0, 1, trial->c, 0, 1));
    return trial->is_complex ? blasmux_ctrmm(LEFT, BLASMUX_NO_TRANS, BLASMUX_NON_UNIT, m, n, ONE,
                                             trial->a, 0, m, trial->c, 0, m)
                             : blasmux_strmm(LEFT, BLASMUX_NO_TRANS, BLASMUX_NON_UNIT, m, n, 1,
                                             trial->a, 0, m, trial->c, 0, m);
}

static void trmm_from_host(const struct trial *trial, const float *a, const float *b, float *c) {
    int m = (int)trial->m, n = (int)trial->n;
    cblas_scopy(m * n * (trial->is_complex ? 2 : 1), b, 1, c, 1);
    if (trial->is_complex)
        cblas_ctrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, m, n, ONE, a,
                    m, c, m);
    else
        cblas_strmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, m, n, 1, a, m,
                    c, m);
}

/* From the host, blocks on the diagonal run in cuBLAS's out-of-place trmm. That is less accurate
 * than the in-place one of resident data, so the yardstick there is gemm. */
TEST(so_do_those_of_trmm) {
    static const int64_t SHAPES[][3] = {
        {2048, 4200}, {4500, 4500}, {8192, 3001}, {1024, 6000, 1}, {4096, 3000, 1}};
    int misses = 0;
    for (int i = 0; i < LENGTH(SHAPES); i++) {
        struct trial trial = {SHAPES[i][0],
                              SHAPES[i][1],
                              SHAPES[i][0],
                              SHAPES[i][2],
                              .alpha = {1},
                              .prepare = clear_lower_triangle,
                              .from_host = trmm_from_host};
        misses += count_misses(trial);
        trial.routine = trmm;
        trial.from_host = NULL;
        misses += count_misses(trial);
    }
    assert_int_equal(misses, 0);
}

/* They round differently, so they do use it; and on whole numbers they must agree exactly. */
TEST(each_uses_it_for_its_bulk) {
    blasmux_status (*const routines[])(const struct trial *) = {rank_k, rank_2k, gemmtr,
                                                                symm_or_hemm, trmm};
    for (int i = 0; i < LENGTH(routines); i++) {
        struct trial trial = {4500, 4500, routines[i] == rank_2k ? 2 * 4500 : 4500,
                              .transb = BLASMUX_TRANS, .routine = routines[i]};
        if (agrees(trial))
            fail_msg("routine %d gave the native bits", i);
        trial.left = trial.right = SMALL_INTEGERS;
        assert_true(agrees(trial));
    }
}

int main(void) {
    start_or_skip();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symmetric_factors_are_read_from_their_own_triangle),
        cmocka_unit_test(unfit_values_take_the_native_symm_and_hemm),
        cmocka_unit_test(errors_of_symm_and_hemm_stay_within_the_bound),
        cmocka_unit_test(so_do_those_of_syrk_and_herk),
        cmocka_unit_test(so_do_those_of_syr2k_and_her2k),
        cmocka_unit_test(so_do_those_of_gemmtr),
        cmocka_unit_test(so_do_those_of_trmm),
        cmocka_unit_test(each_uses_it_for_its_bulk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
