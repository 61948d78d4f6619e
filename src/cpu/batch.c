/* Small products gain nothing from the library's threads, so ours take several each. */
#include "cpu/batch.h"

#include "call/split.h"
#include "cpu/library.h"
#include "cpu/small.h"
#include "platform/crew.h"
#include "platform/system.h"
#include "registry/lifetime.h"
#include "registry/settings.h"

#include <fenv.h>

/* OpenBLAS keeps a product on the calling thread up to this m n k. Beyond it, concurrent callers
 * would queue up for its threads. */
enum { UNTHREADED_REAL = 64 * 64 * 64, UNTHREADED_COMPLEX = 32 * 32 * 32 };

/* From this m n k on, the library's threads do better than ours on pieces of that size. */
enum { LIBRARY_SCALES = 256 * 256 * 256 };

/* A thread is woken for no less than this, and takes about this much at a time. */
#define PIECE_FLOPS 2e6

struct shared_batch {
    const blasmux_call *call;
    bool is_small;        /* whether the back end for small calls takes the products */
    bool has_small_parts; /* or the parts into which they are cut */
    int64_t each;         /* products in a piece */
    fenv_t floating_point;
    _Atomic int64_t taken, pieces_left;
};

static double volume_of(const blasmux_call *call) {
    return (double)call->m * (double)call->n * (double)call->k;
}

static void run_unthreaded(const blasmux_call *call, void *context) {
    const struct shared_batch *batch = context;
    if (batch->has_small_parts && is_within(call, &small_backend.when_named))
        small_compute(call);
    else if (!batch->has_small_parts &&
             volume_of(call) <=
                 (blasmux_is_complex(call->precision) ? UNTHREADED_COMPLEX : UNTHREADED_REAL))
        library_call(call);
    else if (call->k > MAX(call->m, call->n))
        split_in_two(call, DEPTH, run_unthreaded, context);
    else
        split_in_two(call, call->m > call->n ? ROWS : COLUMNS, run_unthreaded, context);
}

static void do_piece(void *context) {
    struct shared_batch *batch = context;
    fesetenv(&batch->floating_point);
    int64_t first = atomic_fetch_add(&batch->taken, batch->each);
    for (int64_t i = first; i < MIN(first + batch->each, batch->call->batch.count); i++) {
        blasmux_call product = part_of_batch(*batch->call, i, 1);
        if (batch->is_small)
            small_compute(&product);
        else
            run_unthreaded(&product, batch);
    }
    batch->pieces_left--;
}

int batch_threads(const blasmux_call *call) {
    double pieces = MIN(flops_of(call) / PIECE_FLOPS, (double)call->batch.count);
    if (pieces < 2 || volume_of(call) >= LIBRARY_SCALES)
        return 1;
    int threads = MIN(allowed_processors(), MAX(library_threads(), 1));
    bool library_would_thread = volume_of(call) > UNTHREADED_REAL;
    return library_would_thread && pieces < threads ? 1 : (int)MIN(threads, pieces);
}

/* OpenBLAS takes a lock for each complex gemm, and parts that it does not thread are so short that
 * 16 threads queue for it. So the small kernels take them, unless those are slow at a middling
 * size, or the products are too thin for their tiles. */
bool batch_has_small_parts(const blasmux_call *call) {
    enum { MIDDLING = 16, THINNEST = 8 };
    blasmux_call part = part_of_batch(*call, 0, 1);
    part.m = part.n = part.k = MIDDLING;
    return blasmux_is_complex(call->precision) && MIN(call->m, call->n) >= THINNEST &&
           named_backend() < 0 && small_is_chosen(&part) &&
           is_within(&part, &small_backend.when_named) && batch_threads(call) > 1;
}

void run_batch(const blasmux_call *call) {
    static struct crew crew;
    static atomic_flag is_busy = ATOMIC_FLAG_INIT;
    int threads = batch_threads(call);
    bool is_small = small_is_chosen(call);
    if (threads == 1) {
        for (int64_t i = 0; i < call->batch.count; i++) {
            blasmux_call product = part_of_batch(*call, i, 1);
            if (is_small)
                small_compute(&product);
            else
                library_call(&product);
        }
        return;
    }
    enum { MOST_PIECES = 1 << 20 };
    double wanted = MIN(flops_of(call) / PIECE_FLOPS, MOST_PIECES);
    struct shared_batch batch = {call, is_small, batch_has_small_parts(call),
                                 .each = howmany(call->batch.count, (int64_t)wanted)};
    int pieces = (int)howmany(call->batch.count, batch.each);
    batch.pieces_left = pieces;
    fegetenv(&batch.floating_point);
    /* A forked child has lost the crew. Alone, the same pieces still give the same bits. */
    blasmux_reason reason;
    if (!lifetime_allows_devices(&reason) || atomic_flag_test_and_set(&is_busy)) {
        while (batch.pieces_left > 0)
            do_piece(&batch);
        return;
    }
    crew_assign(&crew, threads - 1, do_piece, &batch);
    crew_offer(&crew, pieces);
    while (batch.pieces_left > 0)
        if (!crew_help(&crew))
            yield_processor();
    atomic_flag_clear(&is_busy);
}
