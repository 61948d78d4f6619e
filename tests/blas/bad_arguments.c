/* An invalid argument reaches the program's handler once, by its number, and nothing is written. */
#include "recorder.h"
#include "variants.h"

#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <string.h>

/* One character for each Fortran argument: side, uplo, transa, Transb, diag, the sizes m, n and k,
 * the bands l and h, the strides of a, b, c, x and y, and a dot for what cannot be invalid. */
/* clang-format off */
static const char *const ARGUMENTS[BLASMUX_ROUTINE_COUNT] = {
    [BLASMUX_GEMV] = "tmn..a.x..y", [BLASMUX_GBMV] = "tmnlh..a.x..y",
    [BLASMUX_SYMV] = "un..a.x..y", [BLASMUX_SBMV] = "unk..a.x..y", [BLASMUX_SPMV] = "un...x..y",
    [BLASMUX_HEMV] = "un..a.x..y", [BLASMUX_HBMV] = "unk..a.x..y", [BLASMUX_HPMV] = "un...x..y",
    [BLASMUX_TRMV] = "utdn.a.x", [BLASMUX_TBMV] = "utdnk.a.x", [BLASMUX_TPMV] = "utdn..x",
    [BLASMUX_TRSV] = "utdn.a.x", [BLASMUX_TBSV] = "utdnk.a.x", [BLASMUX_TPSV] = "utdn..x",
    [BLASMUX_GER] = "mn..x.y.a", [BLASMUX_GERU] = "mn..x.y.a", [BLASMUX_GERC] = "mn..x.y.a",
    [BLASMUX_SYR] = "un..x.a", [BLASMUX_SPR] = "un..x",
    [BLASMUX_HER] = "un..x.a", [BLASMUX_HPR] = "un..x",
    [BLASMUX_SYR2] = "un..x.y.a", [BLASMUX_SPR2] = "un..x.y",
    [BLASMUX_HER2] = "un..x.y.a", [BLASMUX_HPR2] = "un..x.y",
    [BLASMUX_OMATCOPY] = ".tmn..a.b", [BLASMUX_IMATCOPY] = ".tmn..ab",
    [BLASMUX_GEMM] = "tTmnk..a.b..c", [BLASMUX_GEMMTR] = "utTnk..a.b..c",
    [BLASMUX_SYMM] = "sumn..a.b..c", [BLASMUX_HEMM] = "sumn..a.b..c",
    [BLASMUX_SYRK] = "utnk..a..c", [BLASMUX_SYR2K] = "utnk..a.b..c",
    [BLASMUX_HERK] = "utnk..a..c", [BLASMUX_HER2K] = "utnk..a.b..c",
    [BLASMUX_TRMM] = "sutdmn..a.b", [BLASMUX_TRSM] = "sutdmn..a.b",
};
/* clang-format on */

static struct blas_call spoiled(struct blas_call call, char argument) {
    switch (argument) {
    case 's': call.side = '?'; break;
    case 'u': call.uplo = '?'; break;
    case 't': call.transa = '?'; break;
    case 'T': call.transb = '?'; break;
    case 'd': call.diag = '?'; break;
    case 'm': call.m = -1; break;
    case 'n': call.n = -1; break;
    case 'k': call.k = -1; break;
    case 'l': call.kl = -1; break;
    case 'h': call.ku = -1; break;
    case 'a': call.lda--; break;
    case 'b': call.ldb--; break;
    case 'c': call.ldc--; break;
    case 'x': call.incx = 0; break;
    case 'y': call.incy = 0; break;
    default: break;
    }
    return call;
}

static void check_each_argument(struct blas_call call) {
    const char *arguments = ARGUMENTS[call.routine];
    /* With these sizes every leading dimension is the least that is valid, in either layout. */
    call.m = call.n = call.lda = call.ldb = call.ldc = 2;
    call.k++, call.kl = 1;
    call.a = call.b = call.c = call.x = call.y = filled_array(&call, 4, 1);
    freeze_arrays();
    struct blas_call worse = call;
    for (int position = (int)strlen(arguments); position > 0; position--) {
        if (arguments[position - 1] == '.')
            continue;
        struct blas_call bad = spoiled(call, arguments[position - 1]);
        assert_refused(&bad, position);
        worse = spoiled(worse, arguments[position - 1]);
        assert_refused(&worse, position);
    }
}

TEST(the_first_invalid_argument_is_reported_once_by_its_number) {
    for_each_variant(check_each_argument,
                     ROUTINES(MATRIX_VECTOR_PRODUCTS, VECTOR_TRIANGLES, VECTOR_UPDATES, LEVEL_3,
                              BLASMUX_OMATCOPY, BLASMUX_IMATCOPY));
}

static void check_each_stride(struct blas_call call) {
    const char *arguments = ARGUMENTS[call.routine];
    for (int round = 0; round < 8; round++) {
        struct problem problem = problem_like(&call, 2, 3, 4);
        memset(problem.padding, 0, sizeof problem.padding);
        problem_create(&problem);
        matrix_make_read_only(&problem.output);
        for (const char *stride = arguments; (stride = strpbrk(stride, "abc")); stride++) {
            struct blas_call bad = spoiled(problem.call, *stride);
            assert_refused(&bad, (int)(stride - arguments) + 1);
        }
        problem_destroy(&problem);
    }
}

TEST(the_least_leading_dimension_follows_the_layout_and_the_options) {
    for_each_variant(check_each_stride, ROUTINES(LEVEL_3));
}

static void check_degenerate_call(struct blas_call call) {
    const char *arguments = ARGUMENTS[call.routine];
    call.alpha = call.m = call.n = call.lda = 0;
    assert_refused(&call, (int)strcspn(arguments, "a") + 1);
}

TEST(arguments_are_checked_even_when_there_is_nothing_to_do) {
    for_each_variant(check_degenerate_call, ROUTINES(BLASMUX_GEMV, BLASMUX_GER, LEVEL_3));
}

TEST(an_invalid_layout_is_parameter_one) {
    complaints = (struct complaints){0};
    cblas_dgemm(0, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, NULL, 1, NULL, 1, 0, NULL, 1);
    assert_int_equal(complaints.count, 1);
    assert_int_equal(complaints.position, 1);
}

TEST(the_handler_hears_the_name_that_was_called) {
    struct blas_call call = {.routine = BLASMUX_GEMM, .precision = BLASMUX_Z, .transa = '?'};
    assert_refused(&call, 1);
    assert_string_equal(complaints.routine, "ZGEMM ");
    call.by_alias = true;
    assert_refused(&call, 1);
    assert_string_equal(complaints.routine, "ZGEMM3M");
    call.interface = CBLAS_ROWS;
    assert_refused(&call, 1);
    assert_string_equal(complaints.routine, "cblas_zgemm3m");
}

TEST(xerbla_array_passes_its_text_on) {
    xerbla_array_("DGETRF and more", &(int){6}, &(int){4});
    assert_string_equal(complaints.routine, "DGETRF");
    assert_int_equal(complaints.position, 4);
}

static void check_escape(struct blas_call call) {
    struct blas_call bad = spoiled(call, 'n');
    jmp_buf escape;
    complaints = (struct complaints){.escape = &escape};
    if (setjmp(escape) == 0) {
        call_blas(&bad);
        fail_msg("%s", "the handler did not run");
    }
    complaints.escape = NULL;
    assert_true(problem_passes(problem_like(&call, 5, 6, 7)));
    assert_int_equal(complaints.count, 1);
}

TEST(the_library_carries_on_after_a_handler_that_never_returns) {
    for_each_variant(check_escape, ROUTINES(LEVEL_3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_invalid_argument_is_reported_once_by_its_number),
        cmocka_unit_test(the_least_leading_dimension_follows_the_layout_and_the_options),
        cmocka_unit_test(arguments_are_checked_even_when_there_is_nothing_to_do),
        cmocka_unit_test(an_invalid_layout_is_parameter_one),
        cmocka_unit_test(the_handler_hears_the_name_that_was_called),
        cmocka_unit_test(xerbla_array_passes_its_text_on),
        cmocka_unit_test(the_library_carries_on_after_a_handler_that_never_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
