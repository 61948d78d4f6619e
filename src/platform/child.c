/* A helper process. The program around us may reap children, ignore SIGCHLD or fork meanwhile, so
 * neither an exit status nor the end of the pipe can be relied upon alone. */
#include "platform/child.h"

#include "platform/system.h"
#include "report/message.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100, LONGEST_LINE = PATH_MAX + 256 };

/* A process stuck inside a driver may never die, even when killed. */
#define DEATH_SECONDS 2.0

static size_t length_of_list(const char *const *list) {
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

static int spawn(const char *const *arguments, const char *const *variables, int report,
                 pid_t *child) {
    size_t added = length_of_list(variables), own = length_of_list((const char *const *)environ);
    char **environment = calloc(added + own + 1, sizeof *environment);
    if (!environment)
        return ENOMEM;
    for (size_t i = 0; i < added + own; i++)
        environment[i] = i < added ? (char *)variables[i] : environ[i - added];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, report, CHILD_REPORT_DESCRIPTOR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    /* In a group of its own, it is spared the terminal's signals, which are for the program. */
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawn(child, arguments[0], &actions, &attributes, (char *const *)arguments,
                            environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    return error;
}

static bool has_ended(pid_t child, struct child_ending *ending) {
    int status = 0;
    pid_t reaped = waitpid(child, &status, WNOHANG);
    if (reaped > 0 && WIFSIGNALED(status))
        ending->signal = WTERMSIG(status);
    return reaped != 0;
}

/* Passes on the whole lines in `text`, and returns how many bytes are left at its start. */
static size_t pass_lines(char *text, size_t size, void (*read_line)(char *, void *),
                         void *context) {
    char *line = text, *end = NULL;
    while ((end = memchr(line, '\n', size - (size_t)(line - text)))) {
        *end = '\0';
        read_line(line, context);
        line = end + 1;
    }
    size -= (size_t)(line - text);
    memmove(text, line, size);
    return size < LONGEST_LINE ? size : 0;
}

blasmux_status child_run(const char *const *arguments, const char *const *variables,
                         double patience, void (*read_line)(char *line, void *context),
                         void *context, struct child_ending *ending) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(BLASMUX_UNAVAILABLE, "cannot make a pipe: %s", strerror(errno));
    pid_t child = 0;
    int error = spawn(arguments, variables, ends[1], &child);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return fail(BLASMUX_UNAVAILABLE, "cannot run %s: %s", arguments[0], strerror(error));
    }

    *ending = (struct child_ending){0};
    char text[LONGEST_LINE];
    size_t size = 0;
    struct pollfd report = {ends[0], POLLIN, 0};
    double deadline = seconds_now() + patience;
    for (bool is_gone = false;;) {
        ssize_t got = -1;
        if (poll(&report, 1, is_gone ? 0 : report.fd < 0 ? 1 : POLL_MILLISECONDS) > 0)
            got = read(report.fd, text + size, sizeof text - size);
        if (got > 0) {
            size = pass_lines(text, size + (size_t)got, read_line, context);
            deadline = seconds_now() + patience;
            continue;
        }
        if (got == 0)
            report.fd = -1;
        if (is_gone || (ending->timed_out && seconds_now() > deadline))
            break;
        is_gone = has_ended(child, ending);
        if (!is_gone && seconds_now() > deadline) {
            kill(-child, SIGKILL);
            ending->timed_out = true;
            deadline = seconds_now() + DEATH_SECONDS;
        }
    }
    close(ends[0]);
    return BLASMUX_OK;
}

void child_settle_in(void) {
    syscall(SYS_close_range, CHILD_REPORT_DESCRIPTOR + 1, ~0U, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0); /* a crash here is an answer, and should leave no core file */
}

static const char *fault_prefix;

/* Not safe in a signal handler, but the process is lost anyway and its parent has a time limit. A
 * read past the end of a truncated library faults inside that library's mapping. */
static void report_fault(int signal, siginfo_t *fault, void *context) {
    (void)context;
    FILE *maps = fopen("/proc/self/maps", "re");
    char line[LONGEST_LINE];
    while (maps && fgets(line, sizeof line, maps)) {
        char *rest = NULL;
        uintptr_t begin = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
        uintptr_t address = (uintptr_t)fault->si_addr;
        if (address >= begin && address < end && strchr(line, '/'))
            dprintf(CHILD_REPORT_DESCRIPTOR, "%s%s", fault_prefix, strchr(line, '/'));
    }
    raise(signal);
}

void child_report_faults(const char *prefix) {
    fault_prefix = prefix;
    struct sigaction action = {.sa_sigaction = report_fault,
                               .sa_flags = SA_SIGINFO | SA_RESETHAND | SA_NODEFER};
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGILL, &action, NULL);
}
