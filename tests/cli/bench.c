/* blasmux bench, from the outside. */
#include "run.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PEER "./libfaulty_blas.so"

TEST(the_table_has_each_case_and_a_mean) {
    const struct child *child = BLASMUX("bench", "DGEMM", "n", "n", "8", "beta=1", "dgemm n",
                                        "--sizes", "16, 24", "--with", " Auto ", "-w", PEER);
    expect_status(child, 0);
    expect_text(child,
                "^dgemm 24 24 8 beta=1 +\\| +[0-9.]+ .* openblas \\(small\\) +\\| .*[0-9]x$");
    expect_text(child, "^dgemm 16 16 16 ");
    expect_text(child, "^auto is [0-9.]+ times as fast as " PEER " .*4 of 4 cases");
    assert_string_equal(child->errors, "");
}

TEST(csv_has_a_row_for_each_cell) {
    const char *file = write_file("two.txt", "dgemm 9 pad=3\nztrsm 9 # which the peer lacks\n");
    const struct child *child =
        BLASMUX("bench", "-f", file, "-w", "openblas", "-w", PEER, "-r4", "-b", "60", "--csv", "-");
    expect_status(child, 0);
    assert_int_equal(count_in(child->output, "\n"), 5);
    expect_text(child, "^dgemm 9 9 9 pad=3,openblas,ok,[^,]+,[^,]+,[^,]+,4,[^,]+,1,openblas");
    expect_text(child, "^ztrsm 9 9,openblas,ok,");
    expect_text(child, "^ztrsm 9 9," PEER ",absent,");
}

TEST(a_library_name_stays_text_in_csv) {
    static const char NAME[] = "./a,\"b\".so";
    unlink(NAME);
    assert_int_equal(symlink(PEER, NAME), 0);
    const struct child *child = BLASMUX("bench", "dgemm 4", "-w", NAME, "-w", "=1+1.so", "--csv=-");
    expect_text(child, "^dgemm 4 4 4,\"\\./a,\"\"b\"\"\\.so\",ok,");
    expect_text(child, "^dgemm 4 4 4,'=1\\+1\\.so,UNUSABLE,");
}

TEST(a_library_name_stays_text_in_json_and_svg) {
    static const char NAME[] = "./<a>&\"\\\t\xff\xed\xa0\x80\xc3\xa9.so";
    unlink(NAME);
    assert_int_equal(symlink(PEER, NAME), 0);
    const struct child *child = BLASMUX("bench", "dgemm 4", "-w", NAME, "--json", "-");
    expect_status(child, 0);
    assert_non_null(strstr(child->output, "\"contender\": \"./<a>&\\\"\\\\\\u0009\\ufffd\\ufffd"
                                          "\\ufffd\\ufffd\xc3\xa9.so\",\n"));
    child = BLASMUX("bench", "dgemm 4", "-w", NAME, "--svg", "-");
    expect_text(child, ">\\./&#60;a&#62;&#38;&#34;\\\\(&#65533;){5}&#233;\\.so</text>$");
}

TEST(json_has_null_for_what_was_not_measured) {
    const char *contenders = "openblas," PEER;
    const struct child *child = BLASMUX("bench", "ddot 9", "-w", contenders, "--json=-");
    expect_status(child, 0);
    expect_text(child, "\"status\": \"ok\",\n +\"median_ms\": [0-9.e-]+,$");
    expect_text(child, "\"status\": \"absent\",\n +\"median_ms\": null,$");
    expect_text(child, "\"cases\": 0\n    }\n  ]\n}\n$");
}

TEST(a_chart_has_curves_for_a_sweep_and_bars_for_the_rest) {
    const struct child *child = BLASMUX("bench", "dgemm n n 4", "drotg", "-s", "4:16", "-r3", "-w",
                                        "openblas", "-w", PEER, "--svg", "-");
    expect_status(child, 0);
    expect_text(child, ">dgemm n n 4 \\(GFLOP/s\\)<");
    expect_text(child, "d='M70.0 [^L]+L395.0 [^L]+L720.0 [^L]+$");
    expect_text(child, ">drotg \\(GB/s\\)<.*\n.*\n<rect .*\n.*\n.*\n.*\n.*>absent<");
    assert_int_equal(count_in(child->output, "nan"), 0);
}

TEST(families_and_sweeps_make_many_cases) {
    const struct child *child = BLASMUX("bench", "NRM2", "-p", "z, S", "-s",
                                        "3:12,20:40:10,50:99:x1.5", "-r1", "-w", "openblas");
    expect_status(child, 0);
    expect_text(child, "GB/s.*\nsnrm2 3 .*\nsnrm2 6 .*\nsnrm2 12 .*\nsnrm2 20 .*\nsnrm2 30 .*\n"
                       "snrm2 40 .*\nsnrm2 50 .*\nsnrm2 75 .*\ndznrm2 3 ");
    assert_int_equal(count_in(child->output, "nrm2"), 16);
}

TEST(resident_operands_stay_on_the_device) {
    const struct child *child = BLASMUX("bench", "dtrsm 9 layout=R", "idamax 50", "-r3", "-w",
                                        "testdevice,TestDevice:Resident");
    expect_status(child, 0);
    expect_text(child, "\\| testdevice +\\| testdevice:resident$");
    expect_text(child, "^dtrsm .* testdevice +\\| .* testdevice \\(resident\\)$");
    expect_text(BLASMUX("bench", "daxpy 9", "-r1", "--resident"), "^daxpy .*resident.*resident");
}

TEST(row_major_cases_go_through_cblas) {
    const struct child *child = BLASMUX("bench", "dgemm 3", "dgemm 3 4 5 layout=row", "-r1", "-w",
                                        "libopenblas.so.0", "-w", PEER, "--csv=-");
    expect_text(child, "^dgemm 3 4 5 layout=R,libopenblas.so.0,ok,");
    expect_text(child, "^dgemm 3 3 3," PEER ",ok,.*\n.*\n.*" PEER ",absent,");
    expect_text(BLASMUX("bench", "dgemm 3", "--cblas", "-w", PEER), "absent");
}

TEST(a_wrong_peer_is_caught) {
    static const char *const FAULTS[][3] = {
        {"FAULT=lost term", "beta=0", "times the tolerance"},
        {"FAULT=single precision", "beta=1", "times the tolerance"},
        {"FAULT=padding", "pad=2", "is not the routine's"},
        {"FAULT=idle after warm-up", "beta=0", "left unwritten"},
        {"FAULT=idle after warm-up", "beta=1", "times the tolerance"}};
    for (int i = 0; i < LENGTH(FAULTS); i++) {
        const struct child *child = BLASMUX_WITH(WORDS(FAULTS[i][0]), "bench", "dgemm 40",
                                                 FAULTS[i][1], "-r3", "-w", "openblas", "-w", PEER);
        expect_status(child, 1);
        expect_text(child, "openblas.*\\| +WRONG$");
        expect_text(child, FAULTS[i][2]);
        assert_int_equal(count_in(child->output, "times as fast"), 0);
    }
}

TEST(a_crash_costs_one_cell) {
    const struct child *child = BLASMUX_WITH(WORDS("FAULT=crash"), "bench", "-s", "12,13,14", "-r3",
                                             "-w", "openblas", "-w", PEER, "--csv", "-");
    expect_status(child, 1);
    assert_int_equal(count_in(child->output, ",ok,"), 5);
    expect_text(child, "^dgemm 13 13 13," PEER ",FAILED,.*Killed.*unlucky size");
}

TEST(a_hang_is_given_up) {
    const struct child *child =
        BLASMUX_WITH(WORDS("FAULT=hang"), "bench", "dgemm 4", "-w", PEER, "--timeout", "0.3");
    expect_status(child, 1);
    expect_text(child, "no answer in time");
}

TEST(a_library_that_cannot_load_is_named) {
    const struct child *child = BLASMUX("bench", "dgemm 4", "-w", "openblas,libnone.so.1");
    expect_status(child, 1);
    expect_text(child, "cannot load libnone.so.1: .*No such file");
}

TEST(nvblas_is_set_up_and_keeps_its_best_setting) {
    const struct child *child =
        BLASMUX_WITH(WORDS("FAULT=crash unpinned"), "bench", "dgemm 8", "-w", "./libnvblas.so");
    expect_status(child, 0);
    expect_text(child, "^dgemm 8 8 8 .* tile 8192$");
    expect_text(child, "a setting was left out: crashed");
}

TEST(the_place_of_each_call_is_told_truthfully) {
    const struct child *child = BLASMUX_WITH(WORDS("TESTDEVICE_NO_DOUBLE=1"), "bench", "sgemm 40",
                                             "dgemm 40", "-r3", "-w", "testdevice");
    expect_status(child, 0);
    expect_text(child, "^sgemm .* testdevice$");
    expect_text(child, "^dgemm .* openblas \\(declined\\)$");
}

TEST(a_file_that_cannot_be_written_is_an_error) {
    const struct child *child = BLASMUX("bench", "dgemm 4", "-w", PEER, "--csv", "/dev/full");
    expect_status(child, 1);
    expect_text(child, "cannot write .*/dev/full");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_has_each_case_and_a_mean),
        cmocka_unit_test(csv_has_a_row_for_each_cell),
        cmocka_unit_test(a_library_name_stays_text_in_csv),
        cmocka_unit_test(a_library_name_stays_text_in_json_and_svg),
        cmocka_unit_test(json_has_null_for_what_was_not_measured),
        cmocka_unit_test(a_chart_has_curves_for_a_sweep_and_bars_for_the_rest),
        cmocka_unit_test(families_and_sweeps_make_many_cases),
        cmocka_unit_test(resident_operands_stay_on_the_device),
        cmocka_unit_test(row_major_cases_go_through_cblas),
        cmocka_unit_test(a_wrong_peer_is_caught),
        cmocka_unit_test(a_crash_costs_one_cell),
        cmocka_unit_test(a_hang_is_given_up),
        cmocka_unit_test(a_library_that_cannot_load_is_named),
        cmocka_unit_test(nvblas_is_set_up_and_keeps_its_best_setting),
        cmocka_unit_test(the_place_of_each_call_is_told_truthfully),
        cmocka_unit_test(a_file_that_cannot_be_written_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
