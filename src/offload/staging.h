/* The host's half of the transfers: two rings of pinned slots, filled and emptied by the crew. */
#ifndef OFFLOAD_STAGING_H
#define OFFLOAD_STAGING_H

#include "offload/plan.h"
#include "platform/crew.h"

enum direction { UP, DOWN, DIRECTIONS };

enum { SLOTS = 16 };
#define STAGING_BYTES ((size_t)DIRECTIONS * SLOTS * LARGEST_TRANSFER)

struct slot {
    _Alignas(64) atomic_int pieces_left;
    int pieces;
    const struct transfer *transfer;
    char *image;
};

enum { MOST_PIECES = 32 };

struct ring {
    struct slot slots[SLOTS];
    /* The pieces waiting for a thread, as slot * MOST_PIECES + piece. */
    _Atomic uint16_t waiting[SLOTS * MOST_PIECES];
    _Alignas(64) _Atomic uint64_t added, claimed;
};

struct staging {
    struct ring rings[DIRECTIONS];
    struct crew crew;
    blasmux_scalar beta;
    bool streams_input, streams_output;
};

/* How many threads may copy, the caller included: the least of the CPU affinity, the CPU library's
 * thread count and BLASMUX_THREADS. */
int copy_threads(void);

/* Readies the rings, which lie in STAGING_BYTES of `pinned` memory, for one plan. */
void staging_begin(struct staging *staging, const struct plan *plan, char *pinned, int threads);

static inline struct slot *staging_slot(struct staging *staging, enum direction direction,
                                        size_t transfer) {
    return &staging->rings[direction].slots[transfer % SLOTS];
}

/* Has the crew copy transfer number `index` between the caller's memory and its slot. */
void staging_start(struct staging *staging, enum direction direction, size_t index,
                   const struct transfer *transfer);

static inline bool staging_is_done(struct staging *staging, enum direction direction,
                                   size_t index) {
    return staging_slot(staging, direction, index)->pieces_left == 0;
}

#endif
