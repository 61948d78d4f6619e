/* Time, processors, threads and the state of the host program that others like to change. */
#ifndef PLATFORM_SYSTEM_H
#define PLATFORM_SYSTEM_H

#include <fenv.h>
#include <locale.h>
#include <signal.h>
#include <stdbool.h>

/* On a clock that never goes back. */
double seconds_now(void);
void sleep_seconds(double seconds);
void yield_processor(void);

/* How many processors the calling thread may run on. */
int allowed_processors(void);

/* Starts a detached thread that receives none of the program's asynchronous signals. */
bool start_thread(void *(*run)(void *), void *argument, const char *name);

/* For numbers with a decimal point, whatever the program's locale. */
locale_t c_locale(void);

/* Vendor libraries install signal handlers and change the floating-point mode as they start. */
struct host_state {
    struct sigaction handlers[NSIG];
    stack_t signal_stack;
    fenv_t floating_point;
};

void save_host_state(struct host_state *state);
void restore_host_state(const struct host_state *state);

#endif
