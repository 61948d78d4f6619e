/* Plug-in files that are damaged, of another version, doubled or in the wrong place. */
#include "device/harness/steps.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void a_bad_plugin_is_left_out_and_listed(void) {
    const char *problems = blasmux_plugin_problems();
    assert_int_equal(count_in(problems, "\n"), 0);
    assert_true(count_in(problems, getenv("FILE")) > 0);
    assert_true(count_in(problems, getenv("CAUSE")) > 0);
    assert_int_equal(backend_number("future"), -1);
    expect_gemm("named");
}

static void good_plugins_leave_no_problem(void) {
    assert_string_equal(blasmux_plugin_problems(), "");
    assert_true(backend_number("testdevice") >= 0);
}

static void a_plugin_of_version_1_still_computes(void) {
    assert_string_equal(blasmux_plugin_problems(), "");
    expect_gemm("named");
}

static void only_the_installed_plugins_are_found(void) {
    assert_int_equal(backend_number("testdevice"), -1);
    assert_false(is_mapped("testdevice.so"));
    expect_gemm("small");
}

static void plugins_never_come_from_the_current_directory(void) {
    static const char *const FOLDERS[] = {"../plugins", ".."};
    static const char *const PATHS[] = {"BLASMUX_PLUGIN_PATH", "BLASMUX_PLUGIN_PATH=",
                                        "BLASMUX_PLUGIN_PATH=:", "BLASMUX_PLUGIN_PATH=junk::junk:"};
    for (int folder = 0; folder < LENGTH(FOLDERS); folder++) {
        assert_int_equal(chdir(beside_program(FOLDERS[folder])), 0);
        for (int path = 0; path < LENGTH(PATHS); path++)
            expect_ending(run_self("only_the_installed_plugins_are_found",
                                   WORDS("BLASMUX_BACKEND", PATHS[path])),
                          0, NULL);
    }
}

#define BAD_PLUGIN(folder, file, cause)                                                            \
    {                                                                                              \
        SCENARIO(a_bad_plugin_is_left_out_and_listed),                                             \
            WORDS("BLASMUX_PLUGIN_PATH=../plugins:" folder, "FILE=" file, "CAUSE=" cause)          \
    }

int main(int count, char **arguments) {
    const struct scenario scenarios[] = {
        BAD_PLUGIN("truncated_plugin", "short.so", "is truncated"),
        BAD_PLUGIN("future_plugin", "future.so", "version"),
        BAD_PLUGIN("duplicate_plugin", "twin.so", "already provides 'testdevice'"),
        BAD_PLUGIN("nowhere", "nowhere", "No such file"),
        {SCENARIO(good_plugins_leave_no_problem)},
        {SCENARIO(a_plugin_of_version_1_still_computes), WORDS("TESTDEVICE_VERSION=1")},
        {SCENARIO(only_the_installed_plugins_are_found), .only_by_name = true},
        {SCENARIO(plugins_never_come_from_the_current_directory)},
    };
    if (count == 1 && chdir(beside_program(".")) != 0)
        return EXIT_FAILURE;
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
