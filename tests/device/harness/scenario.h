/* A test that needs a process of its own, since it retires a device, forks, exits or depends on the
 * environment. The program starts itself again for each one, with the scenario's name as argument.
 *
 * In that process, any thread may use cmocka's assertions: one that fails aborts. */
#ifndef HARNESS_SCENARIO_H
#define HARNESS_SCENARIO_H

#include "support/child.h"
#include "support/test.h"

#include <stdbool.h>

struct scenario {
    const char *name;
    void (*run)(void);
    const char *const *environment; /* as for run_self */
    const char *says;               /* part of the only line on stderr, or NULL for silence */
    int status;
    bool only_by_name; /* left out when every scenario is started */
};

#define SCENARIO(function) .name = #function, .run = (function)

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

/* The whole of main. `name` is its argument, or NULL to start every scenario. */
int run_scenarios(const struct scenario *scenarios, int count, const char *name);

/* What run_scenarios does first when it has an argument. */
void begin_scenario(void);

/* Fails the test, showing what the child printed, unless it ended so. Frees the child. */
void expect_ending(struct child child, int status, const char *says);

#endif
