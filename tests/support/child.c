/* Children write to files in memory, so they never block on a full pipe. */
#include "support/child.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED = 127, SIGNALLED = 128 };

static void require(bool succeeded, const char *what) {
    if (!succeeded) {
        perror(what);
        abort();
    }
}

static char *read_and_close(int file) {
    off_t size = lseek(file, 0, SEEK_END);
    char *text = calloc(size + 1, 1);
    require(text && pread(file, text, size, 0) == size, "cannot read a child's output");
    close(file);
    return text;
}

static void prepare_child(int output, int errors, const char *const *environment) {
    /* cmocka's handlers would carry on with the remaining tests after a crash. */
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS};
    for (size_t i = 0; i < sizeof CRASHES / sizeof *CRASHES; i++)
        signal(CRASHES[i], SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    for (; environment && *environment; environment++)
        putenv((char *)*environment);
}

struct child run_function(int (*function)(void *), void *context, const char *const *environment) {
    int output = memfd_create("output", MFD_CLOEXEC), errors = memfd_create("errors", MFD_CLOEXEC);
    require(output >= 0 && errors >= 0, "cannot capture a child's output");
    fflush(NULL);
    pid_t process = fork();
    require(process >= 0, "cannot fork");
    if (process == 0) {
        prepare_child(output, errors, environment);
        exit(function(context));
    }
    int status = 0;
    while (waitpid(process, &status, 0) < 0)
        require(errno == EINTR, "cannot wait for a child");
    return (struct child){WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status),
                          read_and_close(output), read_and_close(errors)};
}

static int execute(void *context) {
    char *const *command = context;
    execvp(command[0], command);
    perror(command[0]);
    _exit(NOT_STARTED);
}

struct child run_command(const char *const *command, const char *const *environment) {
    return run_function(execute, (void *)command, environment);
}

struct child run_self(const char *argument, const char *const *environment) {
    return run_command(WORDS("/proc/self/exe", argument), environment);
}

void child_free(struct child *child) {
    free(child->output);
    free(child->errors);
    child->output = child->errors = NULL;
}

int count_in(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}
