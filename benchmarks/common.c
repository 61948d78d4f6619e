/* What the benchmark programs share. */
#include "common.h"

#include "platform/text.h"

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char SELF[] = "/proc/self/exe";

void built_file(const char *relative_path, char path[PATH_MAX]) {
    if (!realpath(SELF, path))
        err(EXIT_FAILURE, "%s", SELF);
    *basename(path) = '\0';
    text_append(path, PATH_MAX, "../%s", relative_path);
}

void *must_open(const char *library) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        errx(EXIT_FAILURE, "%s", dlerror());
    return handle;
}

void *open_built(const char *relative_path) {
    char path[PATH_MAX];
    built_file(relative_path, path);
    return must_open(path);
}

void must_verify(struct problem *problem, const char *who) {
    char label[CASE_TEXT_SIZE], error[BLASMUX_TEXT_SIZE];
    case_format(&problem->item, label);
    if (!problem_verify(problem, error))
        errx(EXIT_FAILURE, "%s on %s is wrong: %s", label, who, error);
}

pid_t start_self(const char *const *arguments, const char *const *environment, int input,
                 int output) {
    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        err(EXIT_FAILURE, "cannot start a process");
    if (child > 0)
        return child;
    for (; *environment; environment++)
        putenv((char *)*environment);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    execv(SELF, (char *const *)arguments);
    err(EXIT_FAILURE, "%s", SELF);
}

int wait_for_exit(pid_t child) {
    int status = 0;
    if (waitpid(child, &status, 0) < 0)
        err(EXIT_FAILURE, "cannot wait for a process");
    if (WIFSIGNALED(status))
        errx(EXIT_FAILURE, "a measured process crashed: %s", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status);
}

const char *verdict(bool is_met) {
    return is_met ? "met" : "MISSED";
}
