/* The commands. Each is a `main` of its own, whose first argument is "blasmux NAME". */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"

int bench_command(int count, char **arguments);

#endif
