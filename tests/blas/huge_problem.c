/* A dense matrix of more than 2^31 elements, first as the output of sgemm and then as an input. */
#include "placement.h"

#include "support/matrix.h"
#include "support/random.h"

#include <blasmux/cblas.h>

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ORDER = 46400, THIN = 8, SAMPLES = 500 };

static uint64_t seed;

static struct matrix mapped(int rows, int columns) {
    struct matrix matrix = {.precision = BLASMUX_S, .rows = rows, .columns = columns};
    matrix_map(&matrix, 0);
    madvise(matrix.mapping, matrix.mapped, MADV_HUGEPAGE);
    return matrix;
}

static struct matrix drawn(int rows, int columns) {
    struct matrix matrix = mapped(rows, columns);
    for (struct place place = {.within = -1}; matrix_next(&matrix, &place);)
        matrix_set(&matrix, place.row, place.column, random_real(&seed));
    return matrix;
}

/* Every other sample is among the last rows and columns, where the offsets are the largest. */
static int sample_index(int sample, int size) {
    return random_between(&seed, sample % 2 && size > 100 ? size - 100 : 0, size - 1);
}

static void multiply_and_sample(const struct matrix *a, const struct matrix *b,
                                const struct matrix *c) {
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, c->rows, c->columns, a->columns, 1,
                a->data, a->stride, b->data, b->stride, 0, c->data, c->stride);
    assert_ran_on_the_named_backend();
    for (int sample = 0; sample < SAMPLES; sample++) {
        int row = sample_index(sample, c->rows), column = sample_index(sample, c->columns);
        double sum = 0, size = 0;
        for (int i = 0; i < a->columns; i++) {
            double term = creal(matrix_get(a, row, i)) * creal(matrix_get(b, i, column));
            sum += term, size += fabs(term);
        }
        double got = creal(matrix_get(c, row, column));
        if (!(fabs(got - sum) <= 32 * unit_roundoff(BLASMUX_S) * size))
            fail_msg("element (%d, %d) is %g, not %g", row, column, got, sum);
    }
}

TEST(an_operand_of_more_than_2_to_the_31_elements_is_right) {
    struct matrix tall = drawn(ORDER, THIN), wide = drawn(THIN, ORDER);
    struct matrix square = mapped(ORDER, ORDER), product = mapped(ORDER, THIN);
    multiply_and_sample(&tall, &wide, &square);
    multiply_and_sample(&square, &tall, &product);
    matrix_unmap(&tall);
    matrix_unmap(&wide);
    matrix_unmap(&square);
    matrix_unmap(&product);
}

int main(void) {
    if (sysconf(_SC_PHYS_PAGES) * getpagesize() < 2L * ORDER * ORDER * (long)sizeof(float))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_operand_of_more_than_2_to_the_31_elements_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
