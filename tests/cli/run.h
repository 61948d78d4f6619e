/* Runs the programs of the build tree, and checks what they print. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "support/child.h"
#include "support/test.h"

/* The result lasts until the next run. The one device back end is the test device. */
const struct child *run_built(const char *program, const char *const *arguments,
                              const char *const *environment);

#define BLASMUX(...) run_built("bin/blasmux", WORDS(__VA_ARGS__), NULL)
#define BLASMUX_WITH(environment, ...) run_built("bin/blasmux", WORDS(__VA_ARGS__), environment)

/* Both show all that the child printed if they fail. `pattern` is an extended regular expression,
 * sought in the output and in the errors, where ^ and $ match at each line. */
void expect_status(const struct child *child, int status);
void expect_text(const struct child *child, const char *pattern);

/* A file in the working folder. Returns its name. */
const char *write_file(const char *name, const char *text);

#endif
