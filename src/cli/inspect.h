/* Which back ends a command is for, and what the library says of each. */
#ifndef CLI_INSPECT_H
#define CLI_INSPECT_H

#include <blasmux.h>

#include <argp.h>

/* Starts as all zeros, which stands for every back end. */
struct backend_choice {
    bool is_named[BLASMUX_MAX_BACKENDS], has_names;
};

/* Ends the program with a message if there is no such back end. */
void choose_backend(struct argp_state *state, struct backend_choice *choice, char *name);
bool is_chosen(const struct backend_choice *choice, int backend);

/* Whether a usable back end's device is a CPU, such as PoCL's. */
bool has_cpu_device(const blasmux_backend_info *info);

/* Asks only once, since that starts the back end's libraries in a child process. Ends the program
 * with a message if the library cannot say. */
const blasmux_backend_info *inspect_backend(int backend);

#endif
