/* All threads share each slot, a piece apiece, so that the link gets large copies and gets the
 * first one soon. */
#include "offload/staging.h"

#include "cpu/library.h"
#include "platform/copy.h"
#include "platform/system.h"
#include "registry/settings.h"

#include <stdlib.h>

/* About 15 us of one thread's time. */
enum { PIECE_BYTES = 128 << 10 };

/* A smaller output may well be in cache when the program next wants it. */
enum { STREAMED_OUTPUT_BYTES = 4 << 20 };

/* Uploads are best written past the cache: each thread is faster that way, and the link is slow to
 * fetch lines from a core's own cache. But with this many threads, on this much data, memory itself
 * is the limit, and a ring that stays in the shared cache halves its traffic (dgemm 4096 on 16
 * cores of a Xeon: 6.2 ms against 7.5). */
enum { CACHED_INPUT_THREADS = 10, CACHED_INPUT_BYTES = 48 << 20 };

/* Memory is saturated well before this many. */
enum { MOST_THREADS = 16 };

int copy_threads(void) {
    int allowed = MIN(allowed_processors(), MOST_THREADS);
    int64_t computing = library_threads(), cap = settings.threads;
    const char *variable = computing ? NULL : getenv("OMP_NUM_THREADS");
    if (variable)
        computing = strtol(variable, NULL, 10);
    if (computing > 0)
        allowed = (int)MIN(allowed, computing);
    return (int)(cap > 0 ? MIN(allowed, cap) : allowed);
}

static void copy_piece(const struct staging *staging, enum direction direction,
                       const struct slot *slot, int piece) {
    const struct transfer *transfer = slot->transfer;
    struct block block = transfer->mirror->host;
    block.rows = transfer->rows;
    block.columns = transfer->columns;
    if (length_of(block.columns) >= slot->pieces)
        block.columns = share_of(block.columns, piece, slot->pieces);
    else
        block.rows = share_of(block.rows, piece, slot->pieces);
    blasmux_operand part = corner_at((blasmux_operand){slot->image, 0, image_stride(transfer)},
                                     block.rows.begin - transfer->rows.begin,
                                     block.columns.begin - transfer->columns.begin);
    struct image image = {address_of(part, block.precision), part.stride};
    if (direction == UP)
        block_pack(&block, image, staging->streams_input);
    else
        block_merge(&block, image, staging->beta, staging->streams_output);
}

/* The crew calls this only when a piece is waiting. Uploads go first, since all else waits on them.
 */
static void do_piece(void *context) {
    struct staging *staging = context;
    for (enum direction direction = UP;; direction = direction == UP ? DOWN : UP) {
        struct ring *ring = &staging->rings[direction];
        for (uint64_t claimed = ring->claimed; claimed < ring->added;) {
            int code = ring->waiting[claimed % COUNT_OF(ring->waiting)];
            if (!atomic_compare_exchange_weak(&ring->claimed, &claimed, claimed + 1))
                continue;
            struct slot *slot = &ring->slots[code / MOST_PIECES];
            copy_piece(staging, direction, slot, code % MOST_PIECES);
            slot->pieces_left--;
            return;
        }
    }
}

void staging_begin(struct staging *staging, const struct plan *plan, char *pinned, int threads) {
    for (size_t i = 0; i < (size_t)DIRECTIONS * SLOTS; i++)
        staging->rings[i / SLOTS].slots[i % SLOTS].image = pinned + i * plan->transfer_bytes;
    const struct block *output =
        &(plan->downloads.count ? plan->downloads.items->mirror : plan->mirrors.items)->host;
    staging->beta = plan->call.beta;
    staging->streams_output =
        element_count(&output->shape) * (double)blasmux_element_size(output->precision) >=
        STREAMED_OUTPUT_BYTES;
    staging->streams_input = threads < CACHED_INPUT_THREADS ||
                             plan->mirrors.bytes < CACHED_INPUT_BYTES ||
                             shared_cache_bytes() < STAGING_BYTES / DIRECTIONS;
    size_t worthwhile = plan->mirrors.bytes / PIECE_BYTES / 2;
    crew_assign(&staging->crew, (int)MIN((size_t)threads - 1, worthwhile), do_piece, staging);
}

void staging_start(struct staging *staging, enum direction direction, size_t index,
                   const struct transfer *transfer) {
    struct ring *ring = &staging->rings[direction];
    struct slot *slot = staging_slot(staging, direction, index);
    size_t bytes = (size_t)(length_of(transfer->rows) * length_of(transfer->columns)) *
                   blasmux_element_size(transfer->mirror->host.precision);
    int pieces = (int)MIN(howmany(bytes, PIECE_BYTES), MOST_PIECES);
    slot->transfer = transfer;
    slot->pieces_left = slot->pieces = pieces;
    uint64_t added = ring->added;
    for (int piece = 0; piece < pieces; piece++)
        atomic_store_explicit(&ring->waiting[added++ % COUNT_OF(ring->waiting)],
                              (uint16_t)((slot - ring->slots) * MOST_PIECES + piece),
                              memory_order_relaxed);
    ring->added = added;
    crew_offer(&staging->crew, pieces);
}
