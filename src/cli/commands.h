/* The commands. Each is a `main` of its own, whose first argument is "blasmux NAME". */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"

int sample_command(int count, char **arguments);
int info_command(int count, char **arguments);
int bench_command(int count, char **arguments);
int check_command(int count, char **arguments);
int tune_command(int count, char **arguments);
int run_command(int count, char **arguments);

#endif
