/* Settings as people type them, and what the library prints because of them. Each case starts this
 * program afresh, to make a few calls under one environment. */
#include "support/child.h"
#include "support/test.h"

#include <blasmux/cblas.h>

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prints where the last call ran, if its result is right. */
static int make_calls(void) {
    const double a[] = {1, 2, 3, 4, 5, 6};
    double c[] = {0, 0};
    cblas_dscal(0, 2, c, 1);
    c[0] = cblas_ddot(2, a, 1, a, 1);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, 2, 1, 3, 1, a, 2, a, 1, 1, c, 2);
    blasmux_call_report report;
    if (c[0] != 27 || c[1] != 28 || !blasmux_last_call(&report))
        return 2;
    printf("%s", report.backend);
    return EXIT_SUCCESS;
}

static void assert_matches(const char *text, const char *pattern) {
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
    int status = regexec(&compiled, text, 0, NULL, 0);
    regfree(&compiled);
    if (status != 0)
        fail_msg("this text:\n%s\ndoes not match:\n%s", text, pattern);
}

/* An empty back end stands for the end of the program, by exit status 1. */
static void assert_calls(const char *const *environment, const char *backend, const char *errors) {
    struct child child = run_self("calls", environment);
    assert_matches(child.errors, errors);
    assert_string_equal(child.output, backend);
    assert_int_equal(child.status, *backend ? 0 : 1);
    child_free(&child);
}

#define SILENCE "^$"
#define ANY "[^\n]*"
#define ONE_LINE(pattern) "^blasmux: " ANY pattern ANY "\n$"
#define TIME " time=[0-9]+\\.[0-9]{3}ms\n"

TEST(by_default_nothing_is_printed) {
    assert_calls(NULL, "small", SILENCE);
}

TEST(values_ignore_case_and_surrounding_spaces) {
    assert_calls(WORDS("BLASMUX_BACKEND= TestDevice\t", "BLASMUX_STRICT=True ", "BLASMUX_DEVICE= 0",
                       "BLASMUX_LOG=OFF", "BLASMUX_DEVICE_MEMORY= 1.5 gb ", "BLASMUX_THREADS=2 "),
                 "testdevice", SILENCE);
    assert_calls(WORDS("BLASMUX_BACKEND=AUTO"), "small", SILENCE);
}

TEST(a_blank_value_means_unset) {
    assert_calls(WORDS("BLASMUX_BACKEND= ", "BLASMUX_STRICT= ", "BLASMUX_LOG= ", "BLASMUX_DEVICE= ",
                       "BLASMUX_CPU_LIBRARY= ", "BLASMUX_PLUGIN_PATH= ", "BLASMUX_THREADS= "),
                 "small", SILENCE);
}

TEST(an_unknown_value_gets_one_line_with_the_valid_ones) {
    static const char *const CASES[][2] = {
        {"BLASMUX_BACKEND=cuda",
         ONE_LINE("BLASMUX_BACKEND" ANY "'cuda'" ANY "auto" ANY "openblas")},
        {"BLASMUX_BACKEND=%s%n", ONE_LINE("'%s%n'")},
        {"BLASMUX_LOG=verbose", ONE_LINE("BLASMUX_LOG" ANY "'verbose'" ANY "calls, summary")},
        {"BLASMUX_STRICT=maybe", ONE_LINE("BLASMUX_STRICT" ANY "'maybe'" ANY "1, 0")},
        {"BLASMUX_THREADS=0", ONE_LINE("BLASMUX_THREADS" ANY "'0'" ANY "from 1")},
        {"BLASMUX_DEVICE=first", ONE_LINE("BLASMUX_DEVICE " ANY "'first'" ANY "from 0")},
        {"BLASMUX_DEVICE_MEMORY=lots", ONE_LINE("BLASMUX_DEVICE_MEMORY" ANY "'lots'" ANY "512M")}};
    for (int i = 0; i < LENGTH(CASES); i++)
        assert_calls(WORDS(CASES[i][0]), "small", CASES[i][1]);
}

TEST(an_unknown_back_end_ends_a_strict_program) {
    assert_calls(WORDS("BLASMUX_BACKEND=cuda", "BLASMUX_STRICT=1"), "", ONE_LINE("'cuda'"));
}

static void assert_values(const char *setting, const char *const *values, blasmux_status status) {
    for (; *values; values++) {
        if (blasmux_set(setting, *values) != status)
            fail_msg("%s='%s' does not give status %d", setting, *values, status);
        if (status != BLASMUX_OK)
            assert_non_null(strstr(blasmux_error_message(), *values));
    }
    assert_int_equal(blasmux_set(setting, NULL), BLASMUX_OK);
}

TEST(sizes_and_counts_are_taken_whole_or_not_at_all) {
    assert_values("device_memory", WORDS("512M", "4g", "4 GB", "2GiB", "0.5G", "1048576", "64k"),
                  BLASMUX_OK);
    assert_values("device_memory",
                  WORDS("G", "-1G", "0", "512", "4GX", "nan", "inf", "1e30", "1,5G"),
                  BLASMUX_INVALID_ARGUMENT);
    assert_values(" Blasmux_Threads ", WORDS("1", "+4", " 08 "), BLASMUX_OK);
    assert_values("threads", WORDS("-1", "2.5", "4x", "1 2", "99999999999999999999"),
                  BLASMUX_INVALID_ARGUMENT);
}

TEST(an_unknown_setting_is_refused_with_the_known_ones) {
    assert_int_equal(blasmux_set("colour", "red"), BLASMUX_INVALID_ARGUMENT);
    assert_matches(blasmux_error_message(), "'colour'.*BLASMUX_BACKEND");
    assert_int_equal(blasmux_set(NULL, NULL), BLASMUX_INVALID_ARGUMENT);
}

static void assert_next_call_runs_on(const char *backend) {
    double c = 0;
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, 1, 1, 1, &(double){3}, 1, 0, &c, 1);
    assert_true(c == 9);
    blasmux_call_report report;
    assert_true(blasmux_last_call(&report));
    assert_string_equal(report.routine, "dsyrk");
    assert_string_equal(report.backend, backend);
}

TEST(a_refused_value_changes_nothing_and_a_thread_overrides_the_process) {
    assert_int_equal(blasmux_set_backend("TESTDEVICE"), BLASMUX_OK);
    assert_int_equal(blasmux_set_backend("other"), BLASMUX_INVALID_ARGUMENT);
    assert_next_call_runs_on("testdevice");
    assert_int_equal(blasmux_set_thread_backend("openblas"), BLASMUX_OK);
    assert_next_call_runs_on("openblas");
    assert_int_equal(blasmux_set_thread_backend(NULL), BLASMUX_OK);
    assert_next_call_runs_on("testdevice");
    assert_int_equal(blasmux_set_backend(""), BLASMUX_OK);
    assert_next_call_runs_on("small");
    assert_int_equal(blasmux_set("cpu_library", "libblis.so"), BLASMUX_INVALID_ARGUMENT);
}

TEST(the_log_has_a_line_for_each_call) {
    assert_calls(WORDS("BLASMUX_LOG= Calls"), "small",
                 "^blasmux: dscal n=0 backend=openblas reason=trivial" TIME
                 "blasmux: ddot n=2 backend=openblas reason=level-1-2" TIME
                 "blasmux: dgemm transa=N transb=T m=2 n=1 k=3 backend=small reason=small" TIME
                 "$");
    assert_calls(WORDS("BLASMUX_LOG=calls", "BLASMUX_BACKEND=testdevice"), "testdevice",
                 "k=3 backend=testdevice reason=named" TIME "$");
}

TEST(the_summary_counts_calls_by_reason_and_by_routine) {
    assert_calls(WORDS("BLASMUX_LOG=summary"), "small",
                 "^blasmux: summary: 3 calls in .*\nblasmux: small +1 " ANY
                 "% +small: .*\nblasmux: dgemm +1 +[0-9.]+ +0\n");
    assert_calls(WORDS("BLASMUX_LOG=summary, calls", "BLASMUX_BACKEND=testdevice"), "testdevice",
                 TIME "blasmux: summary: 3 calls in .*\nblasmux: testdevice +[12] " ANY
                      "% +named: .*\nblasmux: dgemm +1 +[0-9.]+ +1\n");
}

TEST(the_summary_says_so_when_no_call_arrived) {
    struct child child = run_self("nothing", WORDS("BLASMUX_LOG=summary"));
    assert_matches(child.errors, ONE_LINE("no BLAS call"));
    child_free(&child);
}

TEST(an_unusable_cpu_library_is_named_and_replaced_unless_strict) {
    static const char *const CASES[][2] = {
        {"BLASMUX_CPU_LIBRARY=./absent.so", ONE_LINE("BLASMUX_CPU_LIBRARY" ANY "absent.so")},
        {"BLASMUX_CPU_LIBRARY=junk/libopenblas.so", ONE_LINE("junk/libopenblas.so")},
        {"BLASMUX_CPU_LIBRARY=libm.so.6", ONE_LINE("libm.so.6")},
        {"BLASMUX_CPU_LIBRARY=../../lib/blasmux/libblas.so.3", ONE_LINE("blasmux itself")}};
    for (int i = 0; i < LENGTH(CASES); i++) {
        assert_calls(WORDS(CASES[i][0]), "small", CASES[i][1]);
        assert_calls(WORDS(CASES[i][0], "BLASMUX_STRICT=1"), "", CASES[i][1]);
    }
}

/* Both of OpenBLAS's names are junk, and the system's name for a BLAS leads back to blasmux. */
TEST(with_no_cpu_blas_one_line_names_the_package) {
    char path[4096];
    const char *inherited = getenv("LD_LIBRARY_PATH");
    snprintf(path, sizeof path, "LD_LIBRARY_PATH=junk:../../lib/blasmux:%s",
             inherited ? inherited : "junk");
    assert_calls(WORDS(path), "", ONE_LINE("libopenblas0"));

    struct child idle = run_self("nothing", WORDS(path));
    assert_string_equal(idle.errors, "");
    assert_int_equal(idle.status, 0);
    child_free(&idle);
}

int main(int count, char **arguments) {
    if (count > 1)
        return strcmp(arguments[1], "calls") == 0 ? make_calls() : EXIT_SUCCESS;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_nothing_is_printed),
        cmocka_unit_test(values_ignore_case_and_surrounding_spaces),
        cmocka_unit_test(a_blank_value_means_unset),
        cmocka_unit_test(an_unknown_value_gets_one_line_with_the_valid_ones),
        cmocka_unit_test(an_unknown_back_end_ends_a_strict_program),
        cmocka_unit_test(sizes_and_counts_are_taken_whole_or_not_at_all),
        cmocka_unit_test(an_unknown_setting_is_refused_with_the_known_ones),
        cmocka_unit_test(a_refused_value_changes_nothing_and_a_thread_overrides_the_process),
        cmocka_unit_test(the_log_has_a_line_for_each_call),
        cmocka_unit_test(the_summary_counts_calls_by_reason_and_by_routine),
        cmocka_unit_test(the_summary_says_so_when_no_call_arrived),
        cmocka_unit_test(an_unusable_cpu_library_is_named_and_replaced_unless_strict),
        cmocka_unit_test(with_no_cpu_blas_one_line_names_the_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
