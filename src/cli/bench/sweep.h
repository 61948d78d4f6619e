/* Turns the words of bench's command line into cases. Bad words end the program with a message. */
#ifndef CLI_BENCH_SWEEP_H
#define CLI_BENCH_SWEEP_H

#include "cli/arguments.h"

enum { MOST_SIZES = 256 };

/* Starts as all zeros. */
struct sweep {
    int64_t sizes[MOST_SIZES];
    int size_count;
    unsigned precisions; /* a bit for each; none stands for all */
};

/* "100,200", "64:4096", "100:1000:100" or "64:4096:x1.5" */
void sweep_add_sizes(struct argp_state *state, struct sweep *sweep, char *list);
/* "sd" or "s,d" */
void sweep_add_precisions(struct argp_state *state, struct sweep *sweep, const char *letters);

/* Each name of a routine, or of a family of them, begins another case. */
void sweep_expand(struct argp_state *state, const struct sweep *sweep, char **words, int count,
                  struct case_list *cases);

#endif
