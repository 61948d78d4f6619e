/* blasmux_explain: the selector's reasoning for a call that is not made. */
#include "call/normalise.h"
#include "call/sample.h"
#include "cpu/library.h"
#include "cpu/small.h"
#include "registry/lifetime.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "report/message.h"
#include "select/automatic.h"
#include "select/cost.h"
#include "select/outlook.h"
#include "select/small.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

/* Keeps every count of bytes within 64 bits, and is far beyond any machine's memory. */
#define MOST_ELEMENTS 1e15

static blasmux_status find_routine(const char *name, blasmux_call *call) {
    for (call->routine = 0; name && call->routine < BLASMUX_ROUTINE_COUNT; call->routine++)
        for (call->precision = 0; (int)call->precision < PRECISION_COUNT; call->precision++)
            if (level_of(call) == 3 && name_of(call) && strcasecmp(name, name_of(call)) == 0)
                return BLASMUX_OK;
    return fail(
        BLASMUX_INVALID_ARGUMENT,
        "'%s' is not a level-3 routine such as dgemm, ssyrk or ztrsm; levels 1 and 2 always "
        "stay on the CPU",
        name ? name : "");
}

static blasmux_status make_call(const char *name, const int64_t *sizes, int count,
                                blasmux_call *call) {
    blasmux_status status = find_routine(name, call);
    if (status != BLASMUX_OK)
        return status;
    if (is_batch(call))
        return fail(BLASMUX_INVALID_ARGUMENT, "%s is a batch, and only single calls are explained",
                    name_of(call));
    const struct traits *traits = &TRAITS[call->routine];
    if (!sizes || count != traits->has_m + 1 + traits->has_k)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s takes the sizes %sn%s", name_of(call),
                    traits->has_m ? "m " : "", traits->has_k ? " k" : "");
    for (int i = 0; i < count; i++)
        if (sizes[i] < 0 || sizes[i] > INT32_MAX)
            return fail(BLASMUX_INVALID_ARGUMENT, "the size %" PRId64 " is not from 0 to %d",
                        sizes[i], INT32_MAX);
    *call = sample_call(call->routine, call->precision, sizes[0], sizes[traits->has_m],
                        sizes[count - 1]);
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
        struct shape shape = shape_of(call, operand);
        if (element_count(&shape) > MOST_ELEMENTS)
            return fail(BLASMUX_INVALID_ARGUMENT, "no machine holds a matrix of that size");
    }
    return BLASMUX_OK;
}

/* Probes each back end that automatic selection would come to. */
static void measure_candidates(const blasmux_call *call, struct outlooks *outlooks) {
    blasmux_reason reason;
    outlooks_for(call, outlooks, true);
    for (int i = 0; i < outlooks->count && lifetime_allows_devices(&reason); i++) {
        const struct outlook *outlook = &outlooks->items[i];
        if (!outlook->is_usable || outlook->is_measured)
            continue;
        station_claim(outlook->backend, true);
        station_learn(outlook->backend, current_wish(false), MEASURED);
        station_release(outlook->backend);
        outlooks_for(call, outlooks, true);
    }
}

static struct last_call foresee(const blasmux_call *call, const struct outlooks *outlooks,
                                int64_t *calls_before_start) {
    const struct outlook *best = fastest_outlook(outlooks, false);
    int named = named_backend();
    blasmux_reason reason = BLASMUX_REASON_CPU_FASTER;
    if (is_trivial(call))
        return placed(call, DEFAULT_CPU, BLASMUX_REASON_TRIVIAL);
    if (named >= 0 && registry_at(named)->table->small && !small_is_chosen(call))
        return placed(call, DEFAULT_CPU, BLASMUX_REASON_DECLINED);
    if (named >= 0)
        return placed(call, named, BLASMUX_REASON_NAMED);
    if (is_small(call))
        return placed(call, cpu_place(call), BLASMUX_REASON_SMALL);
    if (!best)
        return placed(call, DEFAULT_CPU, main_obstacle(outlooks));
    if (!lifetime_allows_devices(&reason) || !beats_cpu(best->seconds, outlooks->cpu_seconds))
        return placed(call, DEFAULT_CPU, reason);
    double calls =
        (best->start_seconds - savings_so_far()) / (outlooks->cpu_seconds - best->seconds);
    *calls_before_start = (int64_t)MIN(MAX(ceil(calls) - 1, 0), MOST_ELEMENTS);
    return placed(call, best->backend->number, BLASMUX_REASON_DEVICE_FASTER);
}

blasmux_status blasmux_explain(const char *routine, const int64_t *sizes, int count,
                               blasmux_explanation *explanation) {
    if (!explanation)
        return fail(BLASMUX_INVALID_ARGUMENT, "explanation is NULL");
    blasmux_call call = {0};
    blasmux_status status = make_call(routine, sizes, count, &call);
    if (status == BLASMUX_OK)
        status = library_require();
    if (status != BLASMUX_OK)
        return status;

    blasmux_call least =
        sample_call(call.routine, call.precision, MAX(call.m, 1), MAX(call.n, 1), MAX(call.k, 1));
    struct outlooks outlooks;
    measure_candidates(&least, &outlooks);
    *explanation =
        (blasmux_explanation){.count = 1 + outlooks.count,
                              .predictions = {{registry_cpu()->table->name, true,
                                               outlooks.cpu_is_measured, outlooks.cpu_seconds, 0}}};
    for (int i = 0; i < outlooks.count; i++) {
        const struct outlook *outlook = &outlooks.items[i];
        explanation->predictions[1 + i] =
            (blasmux_prediction){outlook->backend->table->name, outlook->is_usable,
                                 outlook->is_measured, outlook->seconds, outlook->start_seconds};
    }
    explanation->choice = report_of(foresee(&call, &outlooks, &explanation->calls_before_start));
    return BLASMUX_OK;
}
