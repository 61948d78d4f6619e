/* The parts of the program's state that vendor libraries change as they start. */
#ifndef PLATFORM_HOST_STATE_H
#define PLATFORM_HOST_STATE_H

#include <fenv.h>
#include <signal.h>

struct host_state {
    struct sigaction handlers[NSIG];
    stack_t signal_stack;
    fenv_t floating_point;
    int library_count;
};

/* Also selects the default floating-point mode, which vendor libraries expect. */
void save_host_state(struct host_state *state);

/* `plugin` is any address inside the plug-in that has been running. */
void restore_host_state(const struct host_state *state, const void *plugin);

#endif
