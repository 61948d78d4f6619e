/* Starts a worker with the settings of its library, and talks to it. */
#include "cli/bench/process.h"

#include "platform/system.h"
#include "platform/text.h"

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* For a dismissed worker to run its libraries' exit handlers. */
#define LONGEST_EXIT_SECONDS 10.0
enum { TAIL_SIZE = 256 };

const char *own_library(void) {
    static char file[PATH_MAX];
    Dl_info info;
    /* The version's text lies in the library, whereas a function's address may be a stub here. */
    if (!*file && !(dladdr(blasmux_version(), &info) && realpath(info.dli_fname, file)))
        err(EXIT_FAILURE, "cannot find the blasmux library's file");
    return file;
}

/* The file lies in memory and stays open, so it goes when the worker does. */
static void configure_nvblas(const struct process *process) {
    const char *cpu_library = getenv("BLASMUX_CPU_LIBRARY");
    int file = memfd_create("nvblas.conf", 0);
    if (file < 0 || dprintf(file,
                            "NVBLAS_CPU_BLAS_LIB %s\nNVBLAS_GPU_LIST ALL\nNVBLAS_TILE_DIM %d\n"
                            "NVBLAS_TRACE_LOG_ENABLED\n%s",
                            cpu_library && *cpu_library ? cpu_library : "libopenblas.so.0",
                            process->nvblas_tile,
                            process->nvblas_pins ? "NVBLAS_AUTOPIN_MEM_ENABLED\n" : "") < 0)
        err(EXIT_FAILURE, "cannot write the settings of NVBLAS");
    char path[BLASMUX_NAME_SIZE];
    SET_TEXT(path, "/proc/self/fd/%d", file);
    setenv("NVBLAS_CONFIG_FILE", path, true);
}

static _Noreturn void become_worker(const struct process *process, int socket, char *program) {
    if (process->output >= 0)
        dup2(process->output, STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(socket, WORKER_SOCKET);
    fcntl(WORKER_SOCKET, F_SETFD, 0);
    if (process->backend)
        setenv("BLASMUX_BACKEND", process->backend, true);
    if (process->is_strict)
        setenv("BLASMUX_STRICT", "1", true);
    /* MKL's Fortran functions otherwise return complex values in the way of Intel's compiler. */
    if (!process->backend)
        setenv("MKL_INTERFACE_LAYER", "GNU,LP64", false);
    if (process->nvblas_tile)
        configure_nvblas(process);
    char *arguments[1 + COUNT_OF(process->libraries)] = {program};
    memcpy(arguments + 1, process->libraries, sizeof process->libraries);
    execv(program, arguments);
    warn("%s", program);
    _exit(EXIT_FAILURE);
}

static void start(struct process *process) {
    char program[PATH_MAX];
    const char *library = own_library();
    SET_TEXT(program, "%.*s/blasmux/bench-worker", (int)(strrchr(library, '/') - library), library);
    int ends[2];
    process->output =
        process->backend && !process->is_strict ? -1 : memfd_create("output", MFD_CLOEXEC);
    if (access(program, X_OK) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        err(EXIT_FAILURE, "cannot start %s", program);
    fflush(NULL);
    process->id = fork();
    if (process->id < 0)
        err(EXIT_FAILURE, "cannot start %s", program);
    if (process->id == 0)
        become_worker(process, ends[1], program);
    close(ends[1]);
    process->socket = ends[0];
}

void process_send(struct process *process, const struct request *request) {
    if (!process->id)
        start(process);
    /* If the worker has died, the reply will say so. */
    send(process->socket, request, sizeof *request, MSG_NOSIGNAL);
}

/* Copies the last line that the worker has printed, if any. */
static void last_words(const struct process *process, char line[TAIL_SIZE]) {
    char tail[TAIL_SIZE];
    off_t size = lseek(process->output, 0, SEEK_END);
    ssize_t length =
        pread(process->output, tail, TAIL_SIZE - 1, size >= TAIL_SIZE ? size - (TAIL_SIZE - 1) : 0);
    while (length > 0 && tail[length - 1] == '\n')
        length--;
    tail[length > 0 ? length : 0] = '\0';
    const char *newline = strrchr(tail, '\n');
    snprintf(line, TAIL_SIZE, "%s", newline ? newline + 1 : tail);
}

/* Returns the status from waitpid. */
static int end_within(const struct process *process, double seconds) {
    int status = 0;
    double deadline = seconds_now() + seconds;
    while (waitpid(process->id, &status, WNOHANG) == 0) {
        if (seconds_now() > deadline)
            kill(process->id, SIGKILL);
        sleep_seconds(1e-3);
    }
    return status;
}

static void forget(struct process *process) {
    close(process->socket);
    if (process->output >= 0)
        close(process->output);
    process->id = 0;
}

static void report_death(struct process *process, bool is_silent, struct reply *reply) {
    *reply = (struct reply){.outcome = OUTCOME_FAILED, .was_silent = is_silent};
    int status = end_within(process, is_silent ? 0 : LONGEST_EXIT_SECONDS);
    if (is_silent)
        SET_TEXT(reply->problem, "gave no answer in time");
    else if (WIFSIGNALED(status))
        SET_TEXT(reply->problem, "crashed: %s", strsignal(WTERMSIG(status)));
    else
        SET_TEXT(reply->problem, "exited with status %d", WEXITSTATUS(status));
    char line[TAIL_SIZE];
    last_words(process, line);
    if (*line)
        APPEND_TEXT(reply->problem, ", after printing '%s'", line);
    forget(process);
}

/* NVBLAS may hand a call to its CPU library, and only its trace says so. */
static void find_nvblas_place(const struct process *process, struct reply *reply) {
    char line[TAIL_SIZE];
    last_words(process, line);
    if (strstr(line, "[gpu]"))
        SET_TEXT(reply->place, "tile %d%s", process->nvblas_tile,
                 process->nvblas_pins ? "" : " unpinned");
    else
        SET_TEXT(reply->place, "%s", strstr(line, "[cpu]") ? "CPU" : "unknown");
    if (reply->outcome == OUTCOME_WRONG && *line)
        APPEND_TEXT(reply->problem, ", after printing '%s'", line);
}

void process_receive(struct process *process, double timeout, struct reply *reply) {
    struct pollfd waiting = {.fd = process->socket, .events = POLLIN};
    bool is_silent = poll(&waiting, 1, (int)(timeout * 1e3)) == 0;
    if (is_silent || recv(process->socket, reply, sizeof *reply, 0) != sizeof *reply)
        report_death(process, is_silent, reply);
    else if (process->nvblas_tile && reply->timings.count > 0)
        find_nvblas_place(process, reply);
}

void process_dismiss(const struct process *process) {
    if (process->id)
        shutdown(process->socket, SHUT_WR);
}

void process_wait(struct process *process) {
    if (!process->id)
        return;
    end_within(process, LONGEST_EXIT_SECONDS);
    forget(process);
}
