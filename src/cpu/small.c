/* Keeps the offers of the back end for small calls, and weighs them against the user's choice. */
#include "cpu/small.h"

#include "call/normalise.h"
#include "cpu/batch.h"
#include "cpu/loan.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "report/message.h"

#include <limits.h>

struct small_backend small_backend;

blasmux_status small_adopt(const blasmux_backend *backend, int number) {
    const blasmux_small_operations *operations = backend->small;
    bool has_volumes = backend->version >= 2 && operations->volume_limit;
    if (small_backend.when_named.size)
        return fail(BLASMUX_UNAVAILABLE, "there is already a back end for small calls");
    blasmux_small_table offers = {{{0}}};
    blasmux_status status = operations->load(&(blasmux_library){0}, offers);
    if (status != BLASMUX_OK)
        return status;
    small_backend.number = number;
    for (int routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++) {
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            const blasmux_small_offer *offer = &offers[routine][precision];
            struct small_slot *slot = &small_backend.slots[routine][precision];
            if (!offer->kernel)
                continue;
            slot->kernel = offer->kernel;
            slot->limits.volume = has_volumes ? operations->volume_limit(routine, precision) : 0;
            slot->limits.size = offer->limit;
        }
    }
    int largest = operations->largest;
    small_backend.when_named.volume =
        has_volumes ? (int)MIN(1.0 * largest * largest * largest, INT_MAX) : 0;
    small_backend.when_named.size = largest;
    return BLASMUX_OK;
}

/* Under `blasmux run`, small calls stay with the program's own BLAS unless it is named. */
bool small_is_chosen(const blasmux_call *call) {
    if (level_of(call) < 3)
        return false;
    int named = named_backend();
    if (named < 0)
        return !current_loan && small_wins(call);
    return (is_within(call, &small_backend.when_named) || small_wins(call)) &&
           named == small_backend.number && small_slot_of(call)->kernel;
}

int cpu_place(const blasmux_call *call) {
    bool is_small = !is_trivial(call) &&
                    (small_is_chosen(call) || (is_batch(call) && batch_has_small_parts(call)));
    return is_small ? small_backend.number : DEFAULT_CPU;
}
