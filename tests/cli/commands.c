/* The command's usage, and sample, info, check and tune. */
#include "run.h"

#include <blasmux.h>

#include <stdio.h>
#include <sys/stat.h>

TEST(every_command_has_help_with_examples) {
    static const char *const COMMANDS[] = {"sample", "info", "bench", "check", "tune", "--help"};
    for (int i = 0; i < LENGTH(COMMANDS); i++) {
        const struct child *child = BLASMUX(COMMANDS[i], "--help");
        expect_status(child, 0);
        expect_text(child, "^Examples:\n  blasmux ");
    }
}

TEST(the_version_is_that_of_the_library) {
    char expected[BLASMUX_NAME_SIZE];
    snprintf(expected, sizeof expected, "blasmux %s\n", blasmux_version());
    assert_string_equal(BLASMUX("--version")->output, expected);
}

TEST(bad_usage_gets_a_message_and_status_2) {
    static const char *const USES[][7] = {
        {"name a command"},
        {"no command 'fly'", "fly"},
        {"unrecognized option", "info", "--fast"},
        {"size cannot be '0'", "sample", "0"},
        {"Too many arguments", "sample", "4", "4"},
        {"does not fit in memory", "sample", "2000000000"},
        {"does not fit in memory", "bench", "dgemm", "3000000"},
        {"no contender 'mkl': use auto, .*openblas", "bench", "-w", "mkl"},
        {"--repeats cannot be 'many'", "bench", "-r", "many"},
        {"--budget cannot be '0'", "bench", "-b", "0"},
        {"--sizes cannot change", "bench", "dgemm", "4", "-s", "8"},
        {"end of a sweep cannot be '4'", "bench", "-s", "8:4"},
        {"factor cannot be 'x1'", "bench", "-s", "4:8:x1"},
        {"at most 256 sizes", "bench", "-s", "1:999:1"},
        {"--precisions cannot be 'q'", "bench", "-p", "q"},
        {"--precisions cannot change 'dgemm': write gemm", "bench", "dgemm", "-p", "s"},
        {"no herk in those precisions", "bench", "herk", "-p", "s"},
        {"cannot both go to '-'", "bench", "--csv=-", "--svg=-"},
        {"no contender 'nvblas:resident'", "bench", "-w", "nvblas:resident"},
        {"no back end 'gpu'", "check", "gpu"},
        {"no back end 'gpu'", "sample", "-w", "openblas,gpu"},
        {"absent.txt: No such file", "bench", "-f", "absent.txt"},
        {"cannot write absent/x.csv", "bench", "--csv", "absent/x.csv"},
        {"goes with --explain", "info", "dgemm", "4"},
        {"just a routine and its sizes", "info", "--explain", "dgemm", "4", "beta=1"},
        {"'ddot' is not a level-3 routine", "info", "--explain", "ddot", "4"},
        {"no back end 'gpu'", "tune", "gpu"}};
    for (int i = 0; i < LENGTH(USES); i++) {
        const struct child *child = run_built("bin/blasmux", USES[i] + 1, NULL);
        expect_status(child, 2);
        expect_text(child, USES[i][0]);
        assert_string_equal(child->output, "");
    }
}

TEST(the_sample_runs_on_each_usable_back_end) {
    const struct child *child = BLASMUX_WITH(WORDS("BLASMUX_LOG=calls"), "sample", "70");
    expect_status(child, 0);
    expect_text(child, "^openblas +[0-9.]+ +[0-9.]+ +[0-9.]+e-0[78] ");
    expect_text(child, "^testdevice +[0-9.]+ +[0-9.]+ +[0-9.]+e-0[78] ");
    expect_text(child, "sgemm .* m=70 .* backend=testdevice");
    expect_text(child, "^PASSED$");
}

TEST(the_sample_skips_an_unusable_back_end_with_its_reason) {
    const struct child *child =
        BLASMUX_WITH(WORDS("TESTDEVICE_LIBRARY=libnone.so.1"), "sample", "1");
    expect_status(child, 0);
    expect_text(child, "^testdevice skipped: .*libnone.so.1");
}

TEST(the_sample_takes_a_cpu_device_only_if_it_is_named) {
    const struct child *child = BLASMUX_WITH(WORDS("TESTDEVICE_KIND=2"), "sample", "9");
    expect_status(child, 0);
    expect_text(child,
                "^testdevice skipped: .*\n +to include it: blasmux sample --with testdevice$");
    child = BLASMUX_WITH(WORDS("TESTDEVICE_KIND=2"), "sample", "9", "--with", "testdevice");
    expect_text(child, "device\ntestdevice +[0-9.]+ .*\nPASSED$");
    child = BLASMUX_WITH(WORDS("TESTDEVICE_KIND=2", "BLASMUX_BACKEND= TestDevice"), "sample", "9");
    expect_text(child, "^testdevice +[0-9.]+ ");
}

TEST(the_sample_does_not_credit_a_device_with_the_work_of_the_cpu) {
    const struct child *child = BLASMUX_WITH(WORDS("LD_PRELOAD=./libsaboteur.so", "SABOTAGE=device",
                                                   "ASAN_OPTIONS=verify_asan_link_order=0"),
                                             "sample", "70");
    expect_status(child, 1);
    expect_text(child, "^testdevice fell back to openblas: the device failed");
    expect_text(child, "^FAILED$");
}

TEST(the_sample_fails_on_a_wrong_result) {
    const struct child *child = BLASMUX_WITH(WORDS("LD_PRELOAD=./libsaboteur.so", "SABOTAGE=result",
                                                   "ASAN_OPTIONS=verify_asan_link_order=0"),
                                             "sample", "70");
    expect_status(child, 1);
    expect_text(child, "^openblas +gave a wrong result");
    expect_text(child, "^FAILED$");
}

TEST(info_lists_libraries_and_devices) {
    const struct child *child = BLASMUX_WITH(
        WORDS("TESTDEVICE_COUNT=2", "BLASMUX_DEVICE=1", "TESTDEVICE_NO_DOUBLE=1"), "info");
    expect_status(child, 0);
    expect_text(child, "^openblas: usable\n  library +/.*blas");
    expect_text(child, "^testdevice: usable$");
    expect_text(child, "^  device 1 .*\\(selected\\)\n +GPU; 1.0 GiB; single precision only");
}

TEST(info_survives_a_crash_and_names_broken_plug_ins) {
    const struct child *child = BLASMUX_WITH(WORDS("TESTDEVICE_CRASH=1"), "info");
    expect_status(child, 0);
    expect_text(child, "^testdevice: unusable$");
    expect_text(child, "^  problem +[^ ]");
    mkdir("broken", 0700);
    write_file("broken/text.so", "not a library");
    child = BLASMUX_WITH(WORDS("BLASMUX_PLUGIN_PATH=" BROKEN_PLUGINS), "info");
    expect_text(child, "^Plug-ins left out:\n  .*text.so");
}

TEST(info_explains_a_choice) {
    const struct child *child = BLASMUX("info", "--explain", "DGEMM", "4", "4", "2");
    expect_status(child, 0);
    expect_text(child, "^dgemm 4 4 2$");
    expect_text(child, "^openblas +[0-9.]+ ");
    expect_text(child, "^Choice: small \\(too small");
    expect_text(BLASMUX("info", "--explain", "dgemm", "40"), "^Choice: openblas \\(too small");
}

TEST(info_prints_json) {
    const struct child *child =
        BLASMUX_WITH(WORDS("TESTDEVICE_LIBRARY=lib\"none.so"), "info", "--json");
    expect_status(child, 0);
    expect_text(child, "\"name\": \"openblas\",\n +\"is_cpu\": true,\n +\"usable\": true,$");
    expect_text(child, "\"problem\": \".*lib\\\\\"none.so");
    expect_text(BLASMUX("info", "-je", "dgemm 8"),
                "\"choice\": \"[a-z]+\",\n  \"reason\": \"small\",$");
}

TEST(check_covers_each_back_end) {
    const struct child *child = BLASMUX("check", "--quick", "--time", "600");
    expect_status(child, 0);
    expect_text(child, "^openblas +[0-9]{3} calls right, 0 wrong");
    expect_text(child, "^testdevice [0-9]{3} calls right \\([1-4][0-9]{2} of them left to the CPU");
    expect_text(child, "^PASSED$");
}

TEST(check_says_what_it_had_no_time_for) {
    const struct child *child = BLASMUX("check", "openblas", "--time", "1e-9");
    expect_status(child, 0);
    expect_text(child, "left out [0-9]+ of [0-9]+ calls, for lack of time\n +not reached: .*trsm");
    expect_text(child, "^PASSED, as far as it got");
}

TEST(check_fails_on_a_wrong_result_or_a_named_back_end_that_is_unusable) {
    const struct child *child =
        BLASMUX_WITH(WORDS("BLASMUX_CPU_LIBRARY=./libwrong_blas.so"), "check", "-q", "openblas");
    expect_status(child, 1);
    expect_text(child, "^openblas +daxpy .*, through Fortran: entry .* is off by");
    expect_text(child, "^FAILED$");
    child = BLASMUX_WITH(WORDS("TESTDEVICE_LIBRARY=libnone.so.1"), "check", "testdevice");
    expect_status(child, 1);
    expect_text(child, "^testdevice skipped: .*libnone.so.1");
}

TEST(tune_stores_a_profile_and_prints_crossovers) {
    const struct child *child = BLASMUX("tune");
    expect_status(child, 0);
    expect_text(child, "^Stored in /.*/blasmux/");
    expect_text(child, "^  gemm( +([0-9]+|never)){4}$");
    expect_text(child, "^  herk +- +-( +([0-9]+|never)){2}$");
    expect_text(BLASMUX("info"), "^  profile +/.*/blasmux/");
}

TEST(tune_fails_only_for_a_named_back_end_that_is_unusable) {
    const struct child *child = BLASMUX_WITH(WORDS("TESTDEVICE_LIBRARY=libnone.so.1"), "tune");
    expect_status(child, 0);
    expect_text(child, "no GPU to measure");
    child = BLASMUX_WITH(WORDS("TESTDEVICE_LIBRARY=libnone.so.1"), "tune", "TestDevice");
    expect_status(child, 1);
    expect_text(child, "^testdevice: skipped: .*libnone.so.1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(the_version_is_that_of_the_library),
        cmocka_unit_test(bad_usage_gets_a_message_and_status_2),
        cmocka_unit_test(the_sample_runs_on_each_usable_back_end),
        cmocka_unit_test(the_sample_skips_an_unusable_back_end_with_its_reason),
        cmocka_unit_test(the_sample_takes_a_cpu_device_only_if_it_is_named),
        cmocka_unit_test(the_sample_does_not_credit_a_device_with_the_work_of_the_cpu),
        cmocka_unit_test(the_sample_fails_on_a_wrong_result),
        cmocka_unit_test(info_lists_libraries_and_devices),
        cmocka_unit_test(info_survives_a_crash_and_names_broken_plug_ins),
        cmocka_unit_test(info_explains_a_choice),
        cmocka_unit_test(info_prints_json),
        cmocka_unit_test(check_covers_each_back_end),
        cmocka_unit_test(check_says_what_it_had_no_time_for),
        cmocka_unit_test(check_fails_on_a_wrong_result_or_a_named_back_end_that_is_unusable),
        cmocka_unit_test(tune_stores_a_profile_and_prints_crossovers),
        cmocka_unit_test(tune_fails_only_for_a_named_back_end_that_is_unusable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
