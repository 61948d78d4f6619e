/* What `blasmux bench` and its workers say to each other. Each library is timed in a worker of its
 * own, which links no BLAS: no library captures another's calls, and a crash costs one cell. */
#ifndef CLI_BENCH_PROTOCOL_H
#define CLI_BENCH_PROTOCOL_H

#include "cli/workload/timing.h"

/* A worker's arguments are the names to try for its library. It finds a packet socket here, and
 * answers each request on it with one reply. */
enum { WORKER_SOCKET = 3 };

/* CHECK prepares a case and runs it once, with no care for its timing. */
enum action { PREPARE, WARM_UP, MEASURE, CHECK };

struct request {
    enum action action;
    struct workload_case item; /* PREPARE and CHECK */
    enum entrance entrance;
    int most_runs; /* MEASURE makes one run, and more within both of these */
    double seconds;
};

enum outcome {
    OUTCOME_OK,
    OUTCOME_ABSENT, /* the library lacks the routine */
    OUTCOME_WRONG,
    OUTCOME_FAILED, /* a crash or a hang */
    OUTCOME_UNUSABLE
};

struct reply {
    enum outcome outcome;
    bool was_silent;
    char backend[BLASMUX_NAME_SIZE]; /* of the latest call, if the library is blasmux */
    char problem[BLASMUX_TEXT_SIZE];
    char place[BLASMUX_NAME_SIZE]; /* where the calls ran, if the library says */
    struct timings timings;
};

/* Adds another place to those of earlier calls, unless it is among them. */
void add_place(char places[BLASMUX_NAME_SIZE], const char *place);

#endif
