/* blasmux run: what passes through it, and its summary. */
#include "cli/run.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { SIGNALLED = 128 };

/* The command becomes the program without a summary, and stays as its parent with one. */
static const char *const MODES[] = {"--backend= Auto", "--summary"};

TEST(arguments_and_the_exit_status_pass_through) {
    for (int i = 0; i < LENGTH(MODES); i++) {
        const struct child *child =
            BLASMUX("run", MODES[i], "sh", "-c", "printf '[%s]' \"$@\"; exit 7", "sh", "--help", "",
                    "a $b", "--");
        expect_status(child, 7);
        assert_string_equal(child->output, "[--help][][a $b][--]");
    }
}

TEST(a_fatal_signal_of_the_program_ends_the_command) {
    for (int i = 0; i < LENGTH(MODES); i++)
        expect_status(BLASMUX("run", MODES[i], "--", "sh", "-c", "kill -TERM $$"),
                      SIGNALLED + SIGTERM);
}

TEST(a_signal_for_the_command_reaches_the_program) {
    const char *script = "trap 'exit 9' USR1; (kill -USR1 $PPID); "
                         "for i in $(seq 600); do sleep 0.1; done";
    expect_status(BLASMUX("run", "--summary", "--", "sh", "-c", script), 9);
}

TEST(a_program_that_cannot_start_gets_the_status_of_a_shell) {
    for (int i = 0; i < LENGTH(MODES); i++) {
        const struct child *child = BLASMUX("run", MODES[i], "./absent");
        expect_status(child, 127);
        expect_text(child, "cannot run ./absent: No such file");
        expect_status(BLASMUX("run", MODES[i], "/dev/null"), 126);
    }
}

TEST(bad_arguments_get_a_message_and_status_2) {
    expect_status(BLASMUX("run", "--summary"), 2);
    const struct child *child = BLASMUX("run", "--backend", "abacus", "true");
    expect_status(child, 2);
    expect_text(child, "'abacus'.*auto, .*testdevice");
}

TEST(the_users_own_preloads_are_kept) {
    expect_text(BLASMUX_WITH(WORDS("LD_PRELOAD=libm.so.6"), "run", "printenv", "LD_PRELOAD"),
                "^/.*/libblasmux-run.so:libm.so.6$|^libblasmux-run.so:libm.so.6$");
}

TEST(the_summary_says_once_that_no_call_arrived) {
    const char *script = "env true; env true";
    assert_string_equal(BLASMUX("run", "--summary", "sh", "-c", script)->errors,
                        "blasmux: summary: no BLAS call arrived\n");
    assert_string_equal(
        BLASMUX_WITH(WORDS("BLASMUX_LOG=Summary"), "run", "sh", "-c", script)->errors,
        "blasmux: summary: no BLAS call arrived\n");
    assert_string_equal(BLASMUX("run", "sh", "-c", script)->errors, "");
}

TEST(one_summary_counts_each_call_of_every_process_once) {
    const char *script = "./run_program 8 && ./run_program 100 && ./run_program_on_blasmux 8 && "
                         "BLASMUX_BACKEND=testdevice ./run_program 8";
    const struct child *child = BLASMUX("run", "--summary", "sh", "-c", script);
    expect_status(child, 0);
    assert_int_equal(count_in(child->errors, "summary:"), 1);
    expect_text(child, "summary: 8 calls");
    expect_text(child, "program +2 .* small:");
    expect_text(child, "testdevice +2 .* named:");
    expect_text(child, "small +2 .* small:");
    expect_text(child, "dgemm +8 .* 2$");
}

TEST(the_file_of_the_summary_is_removed) {
    const struct child *child = BLASMUX("run", "-s", "printenv", "BLASMUX_SUMMARY_FILE");
    expect_text(child, "^/.*blasmux-summary-");
    child->output[strcspn(child->output, "\n")] = '\0';
    assert_int_equal(access(child->output, F_OK), -1);
}

TEST(the_log_shows_the_back_end_that_was_named) {
    const struct child *child = BLASMUX_WITH(WORDS("BLASMUX_LOG=calls"), "run", "--backend",
                                             "TestDevice", "./run_program", "8");
    expect_status(child, 0);
    assert_int_equal(count_in(child->errors, "m=8 n=8 k=8 backend=testdevice reason=named"), 2);
}

TEST(it_works_from_a_folder_with_a_space) {
    struct child child =
        run_command(WORDS("sh", "-c",
                          "rm -rf 'a b' && mkdir 'a b' && cp -a ../../bin ../../lib 'a b' && "
                          "'a b/bin/blasmux' run --summary ./run_program 8; rm -rf 'a b'"),
                    NULL);
    expect_text(&child, "summary: 2 calls");
    child_free(&child);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_and_the_exit_status_pass_through),
        cmocka_unit_test(a_fatal_signal_of_the_program_ends_the_command),
        cmocka_unit_test(a_signal_for_the_command_reaches_the_program),
        cmocka_unit_test(a_program_that_cannot_start_gets_the_status_of_a_shell),
        cmocka_unit_test(bad_arguments_get_a_message_and_status_2),
        cmocka_unit_test(the_users_own_preloads_are_kept),
        cmocka_unit_test(the_summary_says_once_that_no_call_arrived),
        cmocka_unit_test(one_summary_counts_each_call_of_every_process_once),
        cmocka_unit_test(the_file_of_the_summary_is_removed),
        cmocka_unit_test(the_log_shows_the_back_end_that_was_named),
        cmocka_unit_test(it_works_from_a_folder_with_a_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
