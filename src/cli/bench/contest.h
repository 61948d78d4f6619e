/* The contenders of a benchmark, and how one case is run on them all. */
#ifndef CLI_BENCH_CONTEST_H
#define CLI_BENCH_CONTEST_H

#include "cli/bench/process.h"

#include <limits.h>

enum { MOST_CONTENDERS = 16, MOST_ENTRANTS = 5 * MOST_CONTENDERS };

/* One setting of a contender. Only NVBLAS has several. */
struct entrant {
    int contender;
    struct process process;
    bool is_resident;
    struct reply result; /* of the present case so far */
    double pace;         /* its least time in this case, or else that of its warm-up */
    double spent;        /* in timed calls */
    bool is_outrun;      /* by another setting */
};

struct contest {
    char names[MOST_CONTENDERS][PATH_MAX];
    int contender_count;
    struct entrant entrants[MOST_ENTRANTS];
    int entrant_count;

    bool prefers_cblas;
    int repeats;    /* at most, for a cell */
    double budget;  /* seconds for a cell, after its warm-up */
    double timeout; /* seconds for one answer */
};

/* `name` is "auto" or a back end, with or without ":resident"; "nvblas"; or a library's path or
 * soname. It must last. */
bool contest_add(struct contest *contest, const char *name, char error[BLASMUX_TEXT_SIZE]);

/* Keeps the operands of every back end on its device. Other libraries stay as they are. */
void contest_make_resident(struct contest *contest);

/* How many sets of operands the host may have to hold. */
int contest_copies(const struct contest *contest);

/* Gives each contender's cell the result of its best setting. */
void contest_run(struct contest *contest, const struct workload_case *item, struct reply *cells);

void contest_end(struct contest *contest);

#endif
