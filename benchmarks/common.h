/* What the benchmark programs share. Whatever fails here ends the program with a message. */
#ifndef BENCHMARKS_COMMON_H
#define BENCHMARKS_COMMON_H

#include "cli/arguments.h"
#include "cli/workload/timing.h"

#include <limits.h>
#include <sys/types.h>

#define OPENBLAS_LIBRARY "libopenblas.so.0"
#define CORE_LIBRARY "lib/libblasmux.so"

/* A file of the build tree that this program is in, wherever that has been moved. */
void built_file(const char *relative_path, char path[PATH_MAX]);

void *must_open(const char *library);
void *open_built(const char *relative_path);

/* The last call's result must be right. `who` made it. */
void must_verify(struct problem *problem, const char *who);

/* Starts this program afresh, since a mere fork would keep blasmux off the devices. `arguments`
 * includes the program's name, and `environment` lists "NAME=value" changes. Both end with NULL. */
pid_t start_self(const char *const *arguments, const char *const *environment, int input,
                 int output);

/* Returns the exit status. */
int wait_for_exit(pid_t child);

const char *verdict(bool is_met);

#endif
