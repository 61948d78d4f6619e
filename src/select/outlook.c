/* Puts the profiles, the settings and the cost model together. */
#include "select/outlook.h"

#include "cpu/batch.h"
#include "cpu/library.h"
#include "offload/engine.h"
#include "offload/offload.h"
#include "select/cost.h"

/* Returns the rates that the prediction rests on. */
static const struct rates *look_at(struct outlook *outlook, const blasmux_call *call,
                                   int copy_threads) {
    static const blasmux_device_info UNKNOWN = {
        .has_double = true, .memory = 8ULL << 30, .largest_buffer = 8ULL << 30};
    const struct backend *backend = outlook->backend;
    const struct profile *profile = station_profile(backend);
    const blasmux_device_info *info = &UNKNOWN;
    const struct rates *rates = &BUILT_IN_RATES;
    if (profile) {
        if ((outlook->index = profile_choose(profile, current_wish(false))) < 0)
            return rates;
        const struct device_record *record = &profile->devices[outlook->index];
        info = &record->info;
        outlook->is_measured = record->knowledge >= MEASURED;
        rates = outlook->is_measured ? &record->rates : rates;
        outlook->device = device_if_open(backend, outlook->index);
    }
    const struct device *device = outlook->device;
    if (device && device->failure)
        outlook->obstacle = BLASMUX_REASON_FAILED;
    else if (device ? !offload_supports(device, call)
                    : blasmux_is_double(call->precision) && !info->has_double)
        outlook->obstacle = BLASMUX_REASON_DECLINED;
    else
        outlook->is_usable = true;
    const blasmux_device_operations *operations = backend->table->device;
    outlook->seconds = predict_device(
        &rates->device, call,
        (struct device_limits){
            copy_threads, workspace_limit(info, operations), workspace_kept(operations),
            device && is_batch(call) && !operations->supports(device->handle, call)});
    /* A device that was started by name still costs a probe before it can be chosen. */
    outlook->start_seconds = device && outlook->is_measured ? 0 : rates->start;
    return rates;
}

void outlooks_for(const blasmux_call *call, struct outlooks *outlooks) {
    const struct backend *ranked[BLASMUX_MAX_BACKENDS];
    outlooks->count = registry_rank_devices(ranked);
    const struct rates *for_cpu = &BUILT_IN_RATES;
    int copy_threads = crew_allowance();
    bool has_usable = false;
    for (struct outlook *next = outlooks->items; next < outlooks->items + outlooks->count; next++) {
        *next = (struct outlook){.backend = ranked[next - outlooks->items],
                                 .obstacle = BLASMUX_REASON_NO_DEVICE,
                                 .index = -1};
        const struct rates *rates = look_at(next, call, copy_threads);
        if (for_cpu == &BUILT_IN_RATES)
            for_cpu = rates;
        if (has_usable && !next->is_measured)
            next->is_usable = false;
        has_usable |= next->is_usable;
    }
    outlooks->cpu_is_measured = for_cpu != &BUILT_IN_RATES;
    outlooks->cpu_seconds =
        is_batch(call)
            ? predict_cpu_batch(&for_cpu->cpu, call, library_threads(), batch_threads(call))
            : predict_cpu(&for_cpu->cpu, call, library_threads());
}

const struct outlook *fastest_outlook(const struct outlooks *outlooks, bool only_started) {
    const struct outlook *fastest = NULL;
    for (int i = 0; i < outlooks->count; i++) {
        const struct outlook *next = &outlooks->items[i];
        if (next->is_usable && (!only_started || (next->device && next->is_measured)) &&
            (!fastest || next->seconds < fastest->seconds))
            fastest = next;
    }
    return fastest;
}

blasmux_reason main_obstacle(const struct outlooks *outlooks) {
    for (int i = 0; i < outlooks->count; i++)
        if (outlooks->items[i].obstacle != BLASMUX_REASON_NO_DEVICE)
            return outlooks->items[i].obstacle;
    return BLASMUX_REASON_NO_DEVICE;
}
