/* The entry points with 64-bit integers, on operands that reach further than 32 bits can count. */
#include "device/harness/steps.h"

#include <blasmux/blas64.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Cut to 32 bits, it would be a valid stride of 3. */
static const int64_t FAR = (1LL << 32) + 3;

static char complaint[BLASMUX_NAME_SIZE];

void xerbla_64_(const char *routine, const int64_t *position, size_t length) {
    snprintf(complaint, sizeof complaint, "%.*s%d", (int)length, routine, (int)*position);
}

/* Pages that are never written take no memory. */
static float *zeros(int64_t count) {
    float *memory = mmap(NULL, (size_t)count * sizeof *memory, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(memory != MAP_FAILED);
    return memory;
}

/* The matrix [1 3; 2 4], with its columns far apart. */
static float *far_matrix(void) {
    float *a = zeros(FAR + 2);
    a[0] = 1, a[1] = 2, a[FAR] = 3, a[FAR + 1] = 4;
    return a;
}

static void expect_far(const float *matrix, const float expected_values[4]) {
    assert_memory_equal(matrix, expected_values, 2 * sizeof *matrix);
    assert_memory_equal(matrix + FAR, expected_values + 2, 2 * sizeof *matrix);
}

static void level_3_takes_far_leading_dimensions(void) {
    const int64_t two = 2;
    const float one = 1;
    float *a = far_matrix(), *c = far_matrix();
    sgemm_64_("N", "N", &two, &two, &two, &one, a, &FAR, a, &FAR, &one, c, &FAR);
    expect_far(c, (const float[]){8, 12, 18, 26});
    cblas_strsm64_(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 2, 2, 1, a,
                   FAR, c, FAR);
    expect_far(c, (const float[]){8, 12, -1.5F, -2.5F});
}

static void so_does_the_recovery_from_a_device(void) {
    testdevice()->cap_memory(0);
    level_3_takes_far_leading_dimensions();
    assert_string_equal(last_reason(), "no-memory");
}

static void levels_1_and_2_take_far_increments(void) {
    const int64_t two = 2;
    float *x = far_matrix(), y[] = {10, 20};
    assert_true(cblas_sdot64_(2, x, -FAR, y, 1) == 50);
    assert_int_equal(isamax_64_(&two, x, &FAR), 2);
    cblas_sgemv64_(CblasColMajor, CblasNoTrans, 2, 2, 1, x, FAR, x, FAR, 1, y, 1);
    assert_true(y[0] == 20 && y[1] == 34);
    cblas_strmv64_(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, 2,
                   (const float[]){2, 5, 0, 7}, 2, x, -FAR);
    expect_far(x, (const float[]){22, 2, 6, 4});
}

static void what_cannot_be_cut_ends_the_program_with_its_cause(void) {
    cblas_strmv64_(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, FAR, far_matrix(), FAR,
                   (float[]){1, 1}, 1);
}

static void the_programs_handler_hears_of_a_size_that_is_bad_in_its_high_half(void) {
    const int64_t one = 1, bad = 1 - (1LL << 32);
    double x = 2;
    dgemm_64_("N", "N", &one, &one, &bad, &x, &x, &one, &x, &one, &x, &x, &one);
    assert_string_equal(complaint, "DGEMM 5");
    cblas_dgemv64_(CblasColMajor, CblasNoTrans, bad, 1, 1, &x, 1, &x, 1, 1, &x, 1);
    assert_string_equal(complaint, "DGEMV 2");
    assert_true(x == 2);
}

static void that_handler_is_not_given_32_bit_positions(void) {
    cblas_dgemv(CblasColMajor, CblasNoTrans, -1, 1, 1, NULL, 1, NULL, 1, 1, NULL, 1);
    assert_string_equal(complaint, "");
}

/* Writes 8 GiB. */
static void a_vector_may_have_more_than_2_to_the_31_elements(void) {
    const int64_t n = (1LL << 31) + 9, one = 1;
    float *x = zeros(n + 1);
    x[0] = 3, x[n - 1] = -4, x[n] = 100;
    sscal_64_(&n, &(float){2}, x, &one);
    assert_true(x[0] == 6 && x[n - 1] == -8 && x[n] == 100);
    assert_true(isamax_64_(&n, x, &one) == n);
    assert_true(cblas_isamax64_(n, x, 1) == (size_t)n - 1);
    assert_true(cblas_sdot64_(n, x, 1, x, 1) == 100);
    assert_true(cblas_snrm264_(n, x, 1) == 10);
    float product = 0;
    cblas_sgemm64_(CblasColMajor, CblasTrans, CblasNoTrans, 1, 1, n, 1, x, n, x, n, 0, &product, 1);
    assert_true(product == 100);
}

#define ON_CPU WORDS("BLASMUX_BACKEND")

int main(int count, char **arguments) {
    const struct scenario scenarios[] = {
        {SCENARIO(level_3_takes_far_leading_dimensions), ON_CPU},
        {SCENARIO(level_3_takes_far_leading_dimensions)},
        {SCENARIO(so_does_the_recovery_from_a_device)},
        {SCENARIO(levels_1_and_2_take_far_increments), ON_CPU},
        {SCENARIO(levels_1_and_2_take_far_increments)},
        {SCENARIO(what_cannot_be_cut_ends_the_program_with_its_cause), .says = "below 2^31",
         .status = EXIT_FAILURE},
        {SCENARIO(the_programs_handler_hears_of_a_size_that_is_bad_in_its_high_half)},
        {SCENARIO(that_handler_is_not_given_32_bit_positions),
         .says = "parameter 3 of cblas_dgemv"},
        {SCENARIO(a_vector_may_have_more_than_2_to_the_31_elements), .only_by_name = true},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
