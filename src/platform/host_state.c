/* Undoes a vendor library's changes to signal handlers and the floating-point mode. PoCL replaces
 * fifteen handlers, which would break a Java virtual machine. */
#include "platform/host_state.h"

#include "platform/loader.h"

#include <stdbool.h>
#include <stddef.h>

void save_host_state(struct host_state *state) {
    *state = (struct host_state){.library_count = loader_position(NULL)};
    for (int signal = 1; signal < NSIG; signal++)
        sigaction(signal, NULL, &state->handlers[signal]);
    sigaltstack(NULL, &state->signal_stack);
    fegetenv(&state->floating_point);
    fesetenv(FE_DFL_ENV);
}

/* Another of the program's threads may have set a handler meanwhile, and that one must stay. */
static bool is_from_vendor(const struct host_state *state, int signal, const void *handler,
                           const void *plugin) {
    if (signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL)
        return true;
    if (handler == (void *)SIG_DFL || handler == (void *)SIG_IGN)
        return false;
    int position = loader_position(handler);
    return position >= state->library_count || position == loader_position(plugin);
}

void restore_host_state(const struct host_state *state, const void *plugin) {
    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction now;
        if (sigaction(signal, NULL, &now) == 0 &&
            now.sa_handler != state->handlers[signal].sa_handler &&
            is_from_vendor(state, signal, (void *)now.sa_handler, plugin))
            sigaction(signal, &state->handlers[signal], NULL);
    }
    sigaltstack(&state->signal_stack, NULL);
    fesetenv(&state->floating_point);
}
