/* The contenders of a benchmark, and how one case is run on them all. */
#ifndef CLI_BENCH_CONTEST_H
#define CLI_BENCH_CONTEST_H

#include "cli/bench/process.h"

enum { MOST_CONTENDERS = 16, MOST_ENTRANTS = 5 * MOST_CONTENDERS };

/* One setting of a contender. Only NVBLAS has several. */
struct entrant {
    int contender;
    struct process process;
    struct reply result; /* of the present case so far */
    double pace;         /* its least time in this case, or else that of its warm-up */
    double spent;        /* in timed calls */
    bool is_outrun;      /* by another setting */
};

struct contest {
    const char *names[MOST_CONTENDERS];
    int contender_count;
    struct entrant entrants[MOST_ENTRANTS];
    int entrant_count;

    int repeats;    /* at most, for a cell */
    double budget;  /* seconds for a cell, after its warm-up */
    double timeout; /* seconds for one answer */
};

/* `name` is "auto", a back end, "nvblas", or a library's path or soname. It must last. */
bool contest_add(struct contest *contest, const char *name, char error[BLASMUX_TEXT_SIZE]);

/* Gives each contender's cell the result of its best setting. */
void contest_run(struct contest *contest, const struct workload_case *item, struct reply *cells);

void contest_end(struct contest *contest);

#endif
