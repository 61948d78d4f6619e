/* Runs the programs of the build tree, and checks what they print. */
#include "run.h"

#include <limits.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 32 };

static void append(const char **list, const char *const *words) {
    while (*list)
        list++;
    while (words && *words)
        *list++ = *words++;
}

const struct child *run_built(const char *program, const char *const *arguments,
                              const char *const *environment) {
    static struct child child;
    child_free(&child);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "../../%s", program);
    const char *command[MOST_WORDS] = {path};
    /* The machine's own GPUs and OpenCL platforms are hidden. */
    const char *changes[MOST_WORDS] = {"BLASMUX_PLUGIN_PATH=" TEST_PLUGINS,
                                       "CUDA_VISIBLE_DEVICES=", "OCL_ICD_VENDORS=/nonexistent",
                                       "OCL_ICD_FILENAMES"};
    append(command, arguments);
    append(changes, environment);
    child = run_command(command, changes);
    return &child;
}

void expect_status(const struct child *child, int status) {
    if (child->status != status)
        fail_msg("status %d, not %d, after:\n%s%s", child->status, status, child->output,
                 child->errors);
}

void expect_text(const struct child *child, const char *pattern) {
    regex_t expression;
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0);
    bool is_found = regexec(&expression, child->output, 0, NULL, 0) == 0 ||
                    regexec(&expression, child->errors, 0, NULL, 0) == 0;
    regfree(&expression);
    if (!is_found)
        fail_msg("no /%s/ in:\n%s%s", pattern, child->output, child->errors);
}

const char *write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return name;
}
