/* Runs a check in every precision and interface. */
#include "variants.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct matrix arrays[256];
static int array_count;

bool is_tested(blasmux_routine routine, blasmux_precision precision) {
    const char *letters = getenv("TEST_PRECISIONS");
    return routine_exists(routine, precision) && (!letters || strchr(letters, "sdcz"[precision]));
}

void for_each_variant(void (*check)(struct blas_call call), int count,
                      const blasmux_routine *routines) {
    struct blas_call call = {.side = 'L', .uplo = 'L', .transa = 'N', .transb = 'N', .diag = 'N'};
    call.alpha = call.m = call.n = call.lda = call.ldb = call.ldc = call.incx = call.incy = 1;
    int checked = 0;
    for (int i = 0; i < count; i++) {
        call.routine = routines[i];
        call.k = call.routine >= BLASMUX_GEMM;
        for (call.precision = BLASMUX_S; call.precision <= BLASMUX_Z; call.precision++) {
            if (!is_tested(call.routine, call.precision))
                continue;
            for (call.interface = FORTRAN; call.interface < INTERFACE_COUNT; call.interface++) {
                check(call);
                checked++;
                while (array_count > 0)
                    matrix_unmap(&arrays[--array_count]);
            }
        }
    }
    if (checked == 0)
        skip();
}

void *filled_array(const struct blas_call *call, int count, double complex value) {
    assert_true(array_count < LENGTH(arrays));
    struct matrix *array = &arrays[array_count++];
    *array = (struct matrix){.precision = call->precision, .rows = count, .columns = 1};
    matrix_map(array, 0);
    for (int i = 0; i < count; i++)
        matrix_set(array, i, 0, value);
    return array->data;
}

void *array_of(const struct blas_call *call, int count, const double complex *values) {
    void *array = filled_array(call, count, 0);
    for (int i = 0; i < count; i++)
        element_set(call->precision, array, i, values[i]);
    return array;
}

void freeze_arrays(void) {
    for (int i = 0; i < array_count; i++)
        matrix_make_read_only(&arrays[i]);
}

struct problem problem_like(const struct blas_call *call, int m, int n, int k) {
    static uint64_t seed;
    struct problem problem = problem_draw(++seed, call->routine, call->precision, m, n, k);
    problem.call.interface = call->interface;
    return problem;
}

void assert_value(const struct blas_call *call, double complex got, double complex expected) {
    if (!blasmux_is_complex(call->precision))
        expected = creal(expected);
    double allowed =
        isinf(cabs(expected)) ? -1 : 4 * unit_roundoff(call->precision) * cabs(expected);
    if (isnan(creal(expected)) ? isnan(creal(got))
                               : got == expected || cabs(got - expected) <= allowed)
        return;
    call_print(call);
    fail_msg("got (%.17g,%.17g), not (%.17g,%.17g)", creal(got), cimag(got), creal(expected),
             cimag(expected));
}

void assert_array(const struct blas_call *call, const void *array, int count,
                  const double complex *expected) {
    for (int i = 0; i < count; i++)
        assert_value(call, element_get(call->precision, array, i), expected[i]);
}
