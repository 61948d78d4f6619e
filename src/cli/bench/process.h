/* A worker as the command sees it: started on demand, asked, and replaced if it dies. */
#ifndef CLI_BENCH_PROCESS_H
#define CLI_BENCH_PROCESS_H

#include "cli/bench/protocol.h"

#include <sys/types.h>

enum { MOST_LIBRARY_NAMES = 4 };

struct process {
    const char *libraries[MOST_LIBRARY_NAMES + 1]; /* to try in turn; NULL-terminated */
    const char *backend;                           /* for BLASMUX_BACKEND; NULL for a peer */
    bool is_strict;
    int nvblas_tile; /* 0 unless the library is NVBLAS */
    bool nvblas_pins;

    pid_t id; /* 0 if it is not running */
    int socket;
    int output; /* a file in memory that takes what a peer or a strict blasmux prints, or -1 */
};

/* The file of the blasmux library that this command runs on. */
const char *own_library(void);

void process_send(struct process *process, const struct request *request);

/* A worker that dies, or is silent for `timeout` seconds, gives OUTCOME_FAILED. */
void process_receive(struct process *process, double timeout, struct reply *reply);

/* Asks a worker to end, and then waits for it: apart, so that several can end at once. */
void process_dismiss(const struct process *process);
void process_wait(struct process *process);

#endif
