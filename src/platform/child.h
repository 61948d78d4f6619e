/* Runs a helper program and reads its report, without ever waiting for it for long. */
#ifndef PLATFORM_CHILD_H
#define PLATFORM_CHILD_H

#include <blasmux.h>

/* The helper writes lines to this descriptor. Its standard streams lead nowhere. */
enum { CHILD_REPORT_DESCRIPTOR = 3 };

struct child_ending {
    bool timed_out;
    int signal; /* that killed it, or 0 */
};

/* `variables` ("NAME=value") take precedence over the process's own. `read_line` gets each line
 * without its newline. A child that stays silent for `patience` seconds is killed. Fails only if
 * the program cannot be started. */
blasmux_status child_run(const char *const *arguments, const char *const *variables,
                         double patience, void (*read_line)(char *line, void *context),
                         void *context, struct child_ending *ending);

/* For the helper, first of all: drops inherited descriptors, and dies with its parent. */
void child_settle_in(void);

/* For the helper: on a fatal signal, writes `prefix` and the file in whose mapping the fault lies.
 */
void child_report_faults(const char *prefix);

#endif
