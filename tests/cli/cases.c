/* Cases as text, files of them, and their sizes. */
#include "run.h"

#include "cli/workload/case_list.h"

#include <stdlib.h>
#include <string.h>

static char error[BLASMUX_TEXT_SIZE];

static struct workload_case parsed(const char *text) {
    struct workload_case item;
    if (!case_parse(text, 0, &item, error))
        fail_msg("%s: %s", text, error);
    return item;
}

static void expect_case(struct workload_case item, const char *expected) {
    char text[CASE_TEXT_SIZE];
    case_format(&item, text);
    assert_string_equal(text, expected);
}

TEST(cases_are_read_as_people_type_them) {
    static const char *const PAIRS[][2] = {
        {"IDAMAX 9 incx=2", "idamax 9 incx=2"},
        {"zgbmv 5 6 ku=0 trans=c incy=-2", "zgbmv 5 6 kl=16 ku=0 trans=C incy=-2"},
        {"dgemm 4 5 6 layout=row lda=7 ldb=6 ldc=6", "dgemm 4 5 6 layout=R pad=1"},
        {"drot 4 c=0 s=1", "drot 4 c=0 s=1"},
        {"sgemm_batch_strided 4 batch_size=3", "sgemm_batch_strided 4 4 4 batch_size=3"},
        {"dgemm 7", "dgemm 7 7 7"},
        {"  DGEMM\t4x5X6  TransB = t Beta= .5 ", "dgemm 4 5 6 transb=T beta=0.5"},
        {"sgemm 4 transa=C", "sgemm 4 4 4 transa=T"},
        {"ztrsm 3 4 side=Right uplo=upper diag=unit transa=conj",
         "ztrsm 3 4 side=R uplo=U transa=C diag=U"},
        {"cher2k 3 4 alpha=1-2i beta=3", "cher2k 3 4 alpha=1-2i beta=3"},
        {"dsyrk 3 9 trans=T lda=11 ldc=5", "dsyrk 3 9 trans=T pad=2"},
        {"dgemm 3 pad=1 ldb=9", "dgemm 3 3 3 lda=4 ldb=9 ldc=4"},
        {"dgemm 3 3 8 transb=T lda=5 B=A", "dgemm 3 3 8 transb=T lda=5 ldb=5 b=a"}};
    for (int i = 0; i < LENGTH(PAIRS); i++) {
        expect_case(parsed(PAIRS[i][0]), PAIRS[i][1]);
        expect_case(parsed(PAIRS[i][1]), PAIRS[i][1]);
    }
}

TEST(a_bad_case_is_refused_with_its_cause) {
    static const char *const PAIRS[][2] = {{"", "not a BLAS routine"},
                                           {"ddot 4 incx=0", "incx cannot be 0"},
                                           {"dscal 4 incx=-1", "incx cannot be"},
                                           {"ddot 4 layout=R", "no option"},
                                           {"drotg 4", "too many sizes"},
                                           {"dherk 4", "'dherk' is not"},
                                           {"dgemm", "takes 3 sizes"},
                                           {"dgemm 4 4", "takes 3 sizes"},
                                           {"dsyrk 4 4 4", "too many sizes"},
                                           {"dgemm 0", "'0' is not a size"},
                                           {"dgemm 1,024", "'1,024' is not a size"},
                                           {"dgemm 4294967300", "is not a size"},
                                           {"dgemm 4 uplo=L", "no option 'uplo'"},
                                           {"dtrsm 4 beta=1", "no option 'beta'"},
                                           {"dgemm 4 transa=", "transa cannot be ''"},
                                           {"zherk 4 trans=T", "letters NC"},
                                           {"dgemm 4 beta=0,5", "beta cannot be '0,5'"},
                                           {"dgemm 4 alpha=nan", "alpha cannot be"},
                                           {"zherk 4 alpha=1+1i", "alpha cannot be"},
                                           {"dgemm 4 lda=3", "lda is 3"},
                                           {"dgemm 4 pad=2147483647", "lda is 2147483651"},
                                           {"dgemm 4 5 6 b=a", "stored alike"}};
    for (int i = 0; i < LENGTH(PAIRS); i++) {
        assert_false(case_parse(PAIRS[i][0], 0, &(struct workload_case){0}, error));
        if (!strstr(error, PAIRS[i][1]))
            fail_msg("'%s' gave: %s", PAIRS[i][0], error);
    }
}

TEST(work_is_counted_as_is_usual) {
    static const struct {
        const char *text;
        int flops;
    } COUNTS[] = {{"dgemm 2 3 5", 60},      {"zgemm 2 3 5", 240},
                  {"dgemmtr 3 5", 45},      {"dsymm 2 3", 24},
                  {"dsymm 2 3 side=R", 36}, {"dsyrk 3 5", 45},
                  {"cher2k 3 5", 360},      {"strsm 2 3 side=R", 18},
                  {"ddot 7", 14},           {"zaxpy 7", 56},
                  {"dcopy 7", 0},           {"dgemv 2 3", 12},
                  {"dspr 3", 12},           {"dgbmv 5 4 kl=2 ku=1", 28}};
    for (int i = 0; i < LENGTH(COUNTS); i++) {
        struct workload_case item = parsed(COUNTS[i].text);
        assert_int_equal(case_flops(&item), COUNTS[i].flops);
    }
}

TEST(a_file_may_have_comments_and_any_line_ends) {
    struct case_list list = {0};
    const char *text = "\xEF\xBB\xBF# mine\r\n\r\n dgemm 4 # four\rssyrk 5\n \t\nztrmm 6";
    assert_true(case_list_read(&list, write_file("windows.txt", text), error));
    assert_int_equal(list.count, 3);
    expect_case(list.items[0], "dgemm 4 4 4");
    expect_case(list.items[1], "ssyrk 5 5");
    expect_case(list.items[2], "ztrmm 6 6");
    free(list.items);
}

TEST(a_bad_file_is_refused_with_the_line) {
    struct case_list list = {0};
    assert_false(case_list_read(&list, write_file("bad.txt", "dgemm 4\n\ndgemm four\n"), error));
    assert_non_null(strstr(error, "bad.txt, line 3: 'four'"));
    assert_false(case_list_read(&list, write_file("empty.txt", "# nothing\n"), error));
    assert_non_null(strstr(error, "has no cases"));
    assert_false(case_list_read(&list, ".", error));
    assert_non_null(strstr(error, "Is a directory"));
    free(list.items);
}

TEST(the_published_cases_are_large) {
    struct case_list list = {0};
    assert_true(case_list_read(&list, CASES "/level3.txt", error));
    assert_true(list.count >= 30);
    assert_true(case_list_read(&list, CASES "/square.txt", error));
    assert_true(case_list_read(&list, CASES "/clblast.txt", error));
    for (size_t i = 0; i < list.count; i++)
        assert_true(case_flops(&list.items[i]) > 10e9);
    free(list.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_are_read_as_people_type_them),
        cmocka_unit_test(a_bad_case_is_refused_with_its_cause),
        cmocka_unit_test(work_is_counted_as_is_usual),
        cmocka_unit_test(a_file_may_have_comments_and_any_line_ends),
        cmocka_unit_test(a_bad_file_is_refused_with_the_line),
        cmocka_unit_test(the_published_cases_are_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
