/* Times many short calls through blasmux and straight into OpenBLAS, each by the least of many
 * interleaved batches. Results are checked, and a wrong one of blasmux's ends the program. */
#ifndef BENCHMARKS_DUEL_H
#define BENCHMARKS_DUEL_H

#include "common.h"

#include "cli/workload/resident.h"

enum side { DIRECT, THROUGH, SIDES };

struct duel {
    struct workload_case item;
    int group; /* the caller's own label */
    int repeats;
    double least[SIDES];
    const char *backend;
};

/* The caller fills in all but the list. */
struct duels {
    void *core; /* blasmux itself, which says where a call ran */
    void *libraries[SIDES];
    enum entrance entrances[SIDES];
    struct resident resident; /* open, if blasmux is entered through buffers */
    struct duel *list;
    size_t count;
};

/* Leaves out a routine that either library lacks, or that OpenBLAS is known to crash on. */
void duels_add(struct duels *duels, blasmux_call call, int group);

/* The same for every choice of side, triangle, transposes and diagonal. */
void duels_add_options(struct duels *duels, blasmux_call call, int group);

/* Drops the duels that OpenBLAS gets wrong. Visits each other one `rounds` times, and more often
 * while it seems lost. */
void duels_run(struct duels *duels, int64_t rounds);

double speed_up(const struct duel *duel);

/* Whether blasmux is slower by more than both 5% and 2 ns. */
bool has_lost(const struct duel *duel);
size_t duels_lost(const struct duels *duels);

/* Sorts the list, and prints its `count` worst duels. */
void duels_print_worst(struct duels *duels, size_t count);

/* From 1 to `largest`, with each doubling as likely as the next. */
int64_t random_size(uint64_t *counter, int64_t largest);

#endif
