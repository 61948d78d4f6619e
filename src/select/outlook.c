/* Puts the profiles, the settings and the cost model together. */
#include "select/outlook.h"

#include "cpu/batch.h"
#include "cpu/library.h"
#include "offload/engine.h"
#include "offload/offload.h"
#include "select/cost.h"

static struct outlook look_at(const struct backend *backend, const blasmux_call *call) {
    static const blasmux_device_info UNKNOWN = {
        .has_double = true, .memory = 8ULL << 30, .largest_buffer = 8ULL << 30};
    struct outlook outlook = {.backend = backend,
                              .obstacle = BLASMUX_REASON_NO_DEVICE,
                              .index = -1,
                              .rates = &BUILT_IN_RATES,
                              .info = &UNKNOWN};
    const struct profile *profile = station_profile(backend);
    if (profile) {
        if ((outlook.index = profile_choose(profile, current_wish(false))) < 0) {
            outlook.info = NULL;
            return outlook;
        }
        const struct device_record *record = &profile->devices[outlook.index];
        outlook.info = &record->info;
        outlook.is_measured = record->knowledge >= MEASURED;
        outlook.rates = outlook.is_measured ? &record->rates : outlook.rates;
        outlook.device = device_if_open(backend, outlook.index);
    }
    const struct device *device = outlook.device;
    if (device && device->failure)
        outlook.obstacle = BLASMUX_REASON_FAILED;
    else if (device ? !offload_supports(device, call)
                    : blasmux_is_double(call->precision) && !outlook.info->has_double)
        outlook.obstacle = BLASMUX_REASON_DECLINED;
    else
        outlook.is_usable = true;
    /* A device that was started by name still costs a probe before it can be chosen. */
    outlook.start_seconds = device && outlook.is_measured ? 0 : outlook.rates->start;
    return outlook;
}

static double predict_for(const struct outlook *outlook, const blasmux_call *call) {
    const blasmux_device_operations *operations = outlook->backend->table->device;
    const struct device *device = outlook->device;
    return predict_device(
        &outlook->rates->device, call,
        (struct device_limits){
            copy_threads(), workspace_limit(outlook->info, operations), workspace_kept(operations),
            device && is_batch(call) && !operations->supports(device->handle, call)});
}

void outlooks_for(const blasmux_call *call, struct outlooks *outlooks, bool in_full) {
    const struct backend *ranked[BLASMUX_MAX_BACKENDS];
    outlooks->count = registry_rank_devices(ranked);
    struct outlook *end = outlooks->items + outlooks->count;
    const struct rates *for_cpu = &BUILT_IN_RATES;
    bool has_usable = false;
    for (struct outlook *next = outlooks->items; next < end; next++) {
        *next = look_at(ranked[next - outlooks->items], call);
        if (for_cpu == &BUILT_IN_RATES)
            for_cpu = next->rates;
        if (has_usable && !next->is_measured)
            next->is_usable = false;
        has_usable |= next->is_usable;
    }
    if (!has_usable && !in_full)
        return;
    outlooks->cpu_is_measured = for_cpu != &BUILT_IN_RATES;
    outlooks->cpu_seconds =
        is_batch(call)
            ? predict_cpu_batch(&for_cpu->cpu, call, library_threads(), batch_threads(call))
            : predict_cpu(&for_cpu->cpu, call, library_threads());
    for (struct outlook *next = outlooks->items; next < end; next++) {
        if (in_full ? !next->info : !next->is_usable)
            continue;
        next->seconds = least_on_device(&next->rates->device, call);
        if (in_full || beats_cpu(next->seconds, outlooks->cpu_seconds))
            next->seconds = predict_for(next, call);
    }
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
