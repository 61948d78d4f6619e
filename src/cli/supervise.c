/* All signals are blocked and taken one at a time, so there are no handlers. */
#include "cli/supervise.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNALLED = 128 };

void become(char **command) {
    execvp(command[0], command);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    warn("cannot run %s", command[0]);
    _exit(status);
}

static pid_t start(char **command, const sigset_t *mask) {
    pid_t parent = getpid();
    /* If that signal were ignored, the child's status would be lost. */
    sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child < 0)
        err(EXIT_CANNOT_RUN, "cannot run %s", command[0]);
    if (child > 0)
        return child;
    /* The one fatal signal that cannot be passed on. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
    signal(SIGCHLD, inherited);
    sigprocmask(SIG_SETMASK, mask, NULL);
    become(command);
}

int supervise(char **command) {
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    pid_t child = start(command, &mask);
    for (;;) {
        siginfo_t received;
        int number = sigwaitinfo(&all, &received), status = 0;
        /* What a terminal sends reaches the child by itself, but for the hang-up of its leader. */
        if (number > 0 && ((received.si_code <= SI_USER && received.si_pid != child) ||
                           (number == SIGHUP && getsid(0) == getpid())))
            kill(child, number);
        if (waitpid(child, &status, WNOHANG | WUNTRACED) != child)
            continue;
        if (!WIFSTOPPED(status))
            return status;
        /* A shell learns that its job has stopped from this process. */
        if (WSTOPSIG(status) != SIGSTOP)
            raise(SIGSTOP);
    }
}

void end_like(int status) {
    if (WIFEXITED(status))
        exit(WEXITSTATUS(status));
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    prctl(PR_SET_DUMPABLE, 0); /* the child's core file is the one to keep */
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(WTERMSIG(status));
    exit(EXIT_SIGNALLED + WTERMSIG(status));
}
