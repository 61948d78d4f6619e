/* Turns a table of scenarios into cmocka tests that each start a process. */
#include "device/harness/scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Turns a hang into a failure that names its test. */
enum { WATCHDOG_SECONDS = 240 };

#ifdef __SANITIZE_THREAD__
/* The sanitizer sees the dynamic linker allocate a link map, but not the lock that it holds. */
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void) {
    return "race:^loader_file_of$\n";
}
#endif

void begin_scenario(void) {
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    alarm(WATCHDOG_SECONDS);
}

void expect_ending(struct child child, int status, const char *says) {
    bool is_expected = child.status == status &&
                       (says ? count_in(child.errors, "\n") == 1 && strstr(child.errors, says) &&
                                   strstr(child.errors, "blasmux: ") == child.errors
                             : !*child.errors);
    if (!is_expected)
        fprintf(stderr, "expected status %d and %s, but got status %d and:\n%s%s\n", status,
                says ? says : "silence", child.status, child.output, child.errors);
    child_free(&child);
    assert_true(is_expected);
}

static void start_scenario(void **state) {
    const struct scenario *scenario = *state;
    expect_ending(run_self(scenario->name, scenario->environment), scenario->status,
                  scenario->says);
}

static char *title_of(const struct scenario *scenario) {
    char *title = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&title, &size);
    fputs(scenario->name, text);
    for (const char *const *change = scenario->environment; change && *change; change++)
        fprintf(text, " %s", *change);
    fclose(text);
    return title;
}

static int run_one(const struct scenario *scenarios, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (strcmp(scenarios[i].name, name) == 0) {
            begin_scenario();
            scenarios[i].run();
            return EXIT_SUCCESS;
        }
    fprintf(stderr, "there is no scenario '%s'\n", name);
    return EXIT_FAILURE;
}

int run_scenarios(const struct scenario *scenarios, int count, const char *name) {
    if (name)
        return run_one(scenarios, count, name);
    struct CMUnitTest tests[count];
    memset(tests, 0, sizeof tests);
    int used = 0;
    for (int i = 0; i < count; i++)
        if (!scenarios[i].only_by_name)
            tests[used++] = (struct CMUnitTest){.name = title_of(&scenarios[i]),
                                                .test_func = start_scenario,
                                                .initial_state = (void *)&scenarios[i]};
    int failures = _cmocka_run_group_tests("scenarios", tests, used, NULL, NULL);
    for (int i = 0; i < used; i++)
        free((void *)tests[i].name);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
