/* The routines and names beyond the standard, which the CPU library may not have. */
#include "variants.h"

#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <dlfcn.h>
#include <math.h>
#include <string.h>

static void check_axpby(struct blas_call call) {
    call.n = 2, call.incx = 2, call.incy = -1, call.alpha = 2, call.beta = -3;
    call.x = array_of(&call, VALUES(1 + I, NAN, 2)), call.y = array_of(&call, VALUES(10, 20 + I));
    call_blas(&call);
    assert_array(&call, call.y, VALUES(-26, -58 - I));

    call.beta = 0, call.y = filled_array(&call, 2, NAN);
    call_blas(&call);
    assert_array(&call, call.y, VALUES(4, 2 + 2 * I));

    if (blasmux_is_complex(call.precision)) {
        call.alpha = I, call.beta = 2 * I;
        call_blas(&call);
        assert_array(&call, call.y, VALUES(10 * I, -5 + 5 * I));
    }
    call.alpha = 0, call.beta = 5, call.x = NULL, call.y = array_of(&call, VALUES(1, 2));
    call_blas(&call);
    assert_array(&call, call.y, VALUES(5, 10));
}

TEST(axpby_scales_both_vectors_and_reads_neither_for_a_zero) {
    for_each_variant(check_axpby, ROUTINES(BLASMUX_AXPBY));
}

static void check_both_names(struct blas_call call) {
    for (int round = 0; round < 12; round++) {
        struct problem problem = problem_like(&call, 7, 1 + round * round, 9);
        problem.call.by_alias = round % 2;
        assert_true(problem_passes(problem));
    }
}

TEST(gemmtr_gemmt_and_gemm3m_are_right) {
    for_each_variant(check_both_names, ROUTINES(BLASMUX_GEMMTR, BLASMUX_GEMM));
}

static struct matrix mapped(const struct blas_call *call, int rows, int columns, int padding) {
    struct matrix matrix = {call->precision, call->interface == CBLAS_ROWS, rows,
                            .columns = columns};
    matrix_map(&matrix, padding);
    return matrix;
}

static ptrdiff_t span_of(const struct matrix *matrix) {
    return (char *)matrix_address(matrix, matrix->rows - 1, matrix->columns - 1) -
           (char *)matrix->data;
}

static double complex numbered(const struct blas_call *call, int row, int column) {
    return complex_of(row + 100 * column, blasmux_is_complex(call->precision) ? row + 1 : 0);
}

static void assert_copied(const struct blas_call *call, const struct matrix *b) {
    for (struct place place = {.within = -1}; matrix_next(b, &place);) {
        double complex value = strchr("TC", call->transa) ? numbered(call, place.column, place.row)
                                                          : numbered(call, place.row, place.column);
        value = call->alpha * (strchr("CR", call->transa) ? conj(value) : value);
        if (!place.is_padding || call->routine == BLASMUX_OMATCOPY)
            assert_value(call, matrix_get(b, place.row, place.column),
                         place.is_padding ? 0 : value);
    }
}

static void check_copy(struct blas_call call, int padding_a, int padding_b) {
    bool transposes = strchr("TC", call.transa);
    struct matrix a = mapped(&call, call.m, call.n, padding_a);
    struct matrix b =
        mapped(&call, transposes ? call.n : call.m, transposes ? call.m : call.n, padding_b);
    if (call.routine == BLASMUX_IMATCOPY)
        a.data = b.data = span_of(&a) > span_of(&b) ? a.data : b.data;
    for (struct place place = {.within = -1}; matrix_next(&a, &place);)
        matrix_set(&a, place.row, place.column,
                   place.is_padding || call.alpha == 0 ? NAN
                                                       : numbered(&call, place.row, place.column));
    call.a = a.data, call.lda = a.stride, call.b = b.data, call.ldb = b.stride;
    call_blas(&call);
    assert_copied(&call, &b);
    matrix_unmap(&a);
    matrix_unmap(&b);
}

static void check_copies(struct blas_call call) {
    static const int SIZES[][2] = {{1, 1}, {1, 5}, {4, 4}, {3, 7}, {70, 33}, {45, 45}};
    const double complex alphas[] = {0, 1, -2, blasmux_is_complex(call.precision) ? 2 - I : 3};
    for (const char *transpose = "NTCR"; *transpose; transpose++) {
        for (int i = 0; i < LENGTH(SIZES) * LENGTH(alphas); i++) {
            call.transa = *transpose, call.alpha = alphas[i % LENGTH(alphas)];
            call.m = SIZES[i / LENGTH(alphas)][0], call.n = SIZES[i / LENGTH(alphas)][1];
            check_copy(call, 0, 0);
            check_copy(call, 2, 2);
            check_copy(call, 3, 1);
            check_copy(call, 1, 3);
        }
    }
}

TEST(omatcopy_scales_transposes_and_conjugates) {
    for_each_variant(check_copies, ROUTINES(BLASMUX_OMATCOPY));
}

TEST(imatcopy_does_so_in_place_with_a_new_leading_dimension) {
    for_each_variant(check_copies, ROUTINES(BLASMUX_IMATCOPY));
}

TEST(fortran_options_may_be_lower_case_words) {
    const int one = 1, two = 2;
    const double a[] = {1, 2, 3, 4}, unit = 1, zero = 0;
    double b[4];
    domatcopy_("row", "transpose", &one, &two, &unit, a, &two, b, &two);
    assert_true(b[0] == 1 && b[2] == 2);
    dgemm_("transpose", "no", &one, &one, &two, &unit, a, &two, a, &two, &zero, b, &one);
    assert_true(b[0] == 5);
    assert_true(lsame_("u", "U") && lsame_("N", "N") && !lsame_("u", "L") && !lsame_("{", "["));
}

/* No header declares these: the reference CBLAS calls them, and so do programs that embed it. */
static void *wrapper(const char *name) {
    void *function = dlsym(RTLD_DEFAULT, name);
    assert_non_null(function);
    return function;
}

TEST(each_sub_wrapper_stores_the_value_of_its_function) {
    static const struct {
        const char *name;
        int vectors;
        blasmux_precision input, output;
        double complex expected;
    } WRAPPERS[] = {{"sdotsub_", 2, BLASMUX_S, BLASMUX_S, 25},
                    {"ddotsub_", 2, BLASMUX_D, BLASMUX_D, 25},
                    {"dsdotsub_", 2, BLASMUX_S, BLASMUX_D, 25},
                    {"cdotcsub_", 2, BLASMUX_C, BLASMUX_C, 169},
                    {"zdotcsub_", 2, BLASMUX_Z, BLASMUX_Z, 169},
                    {"snrm2sub_", 1, BLASMUX_S, BLASMUX_S, 5},
                    {"dnrm2sub_", 1, BLASMUX_D, BLASMUX_D, 5},
                    {"scnrm2sub_", 1, BLASMUX_C, BLASMUX_S, 13},
                    {"dznrm2sub_", 1, BLASMUX_Z, BLASMUX_D, 13},
                    {"sasumsub_", 1, BLASMUX_S, BLASMUX_S, 7},
                    {"dasumsub_", 1, BLASMUX_D, BLASMUX_D, 7},
                    {"scasumsub_", 1, BLASMUX_C, BLASMUX_S, 19},
                    {"dzasumsub_", 1, BLASMUX_Z, BLASMUX_D, 19},
                    {"cdotusub_", 2, BLASMUX_C, BLASMUX_C, -119 - 96 * I},
                    {"zdotusub_", 2, BLASMUX_Z, BLASMUX_Z, -119 - 96 * I}};
    const int n = 2, one = 1;
    for (int i = 0; i < LENGTH(WRAPPERS); i++) {
        if (!is_tested(BLASMUX_ASUM, WRAPPERS[i].input))
            continue;
        struct blas_call input = {.precision = WRAPPERS[i].input};
        struct blas_call output = {.routine = BLASMUX_DOT, .precision = WRAPPERS[i].output};
        void *x = array_of(&input, VALUES(3, -4 + 12 * I)), *result = filled_array(&output, 1, NAN);
        void (*of_one)(const int *, void *, const int *, void *) = wrapper(WRAPPERS[i].name);
        void (*of_two)(const int *, void *, const int *, void *, const int *, void *) =
            wrapper(WRAPPERS[i].name);
        if (WRAPPERS[i].vectors == 1)
            of_one(&n, x, &one, result);
        else
            of_two(&n, x, &one, x, &one, result);
        assert_array(&output, result, VALUES(WRAPPERS[i].expected));
    }
}

TEST(the_sub_wrappers_with_other_arguments_do_too) {
    static const char *const LARGEST[] = {"isamaxsub_", "idamaxsub_", "icamaxsub_", "izamaxsub_"};
    const int n = 3, one = 1;
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++) {
        void (*largest)(const int *, void *, const int *, int *) = wrapper(LARGEST[precision]);
        int index[] = {0, -1};
        largest(&n, array_of(&(struct blas_call){.precision = precision}, VALUES(1, -3, 2)), &one,
                index);
        assert_true(index[0] == 2 && index[1] == -1);
    }
    float x[] = {1, -2, 3}, single = 0;
    double z[] = {3, -4}, result = 0;
    void (*sdsdot)(const int *, float *, float *, const int *, float *, const int *, float *) =
        wrapper("sdsdotsub_");
    void (*scabs1)(float *, float *) = wrapper("scabs1sub_");
    void (*dcabs1)(double *, double *) = wrapper("dcabs1sub_");
    sdsdot(&n, x, x, &one, x, &one, &single);
    assert_true(single == 15);
    scabs1(x, &single);
    dcabs1(z, &result);
    assert_true(single == 3 && result == 7);
    assert_true(cblas_scabs1(x) == 3 && cblas_dcabs1(z) == 7 && dcabs1_(z) == 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(axpby_scales_both_vectors_and_reads_neither_for_a_zero),
        cmocka_unit_test(gemmtr_gemmt_and_gemm3m_are_right),
        cmocka_unit_test(omatcopy_scales_transposes_and_conjugates),
        cmocka_unit_test(imatcopy_does_so_in_place_with_a_new_leading_dimension),
        cmocka_unit_test(fortran_options_may_be_lower_case_words),
        cmocka_unit_test(each_sub_wrapper_stores_the_value_of_its_function),
        cmocka_unit_test(the_sub_wrappers_with_other_arguments_do_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
