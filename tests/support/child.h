/* Runs something in a child process, and keeps what it printed and how it ended. */
#ifndef SUPPORT_CHILD_H
#define SUPPORT_CHILD_H

/* A NULL-terminated list, for a command or an environment. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct child {
    int status; /* the exit status, or 128 plus the number of the fatal signal */
    char *output, *errors;
};

/* In all three, `environment` is NULL or a list of changes: "NAME=value" sets, "NAME" unsets. */

/* Forks, and exits with the function's value. blasmux keeps a forked child on the CPU, and has
 * already read its settings. The function must not use cmocka's assertions. */
struct child run_function(int (*function)(void *), void *context, const char *const *environment);

struct child run_command(const char *const *command, const char *const *environment);

/* Starts this program afresh, with one argument. */
struct child run_self(const char *argument, const char *const *environment);

void child_free(struct child *child);

/* How often `part` occurs. "\n" counts lines. */
int count_in(const char *text, const char *part);

#endif
