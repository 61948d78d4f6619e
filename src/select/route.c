/* Chooses the place for a call, and falls back to the CPU with the reason if that place is lost. */
#include "select/route.h"

#include "cpu/cpu.h"
#include "offload/offload.h"
#include "registry/lifetime.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "report/message.h"
#include "select/automatic.h"
#include "select/small.h"
#include "select/station.h"

static struct device *started_device(const struct backend *backend, struct wish wish) {
    const struct profile *profile = station_profile(backend);
    int index = profile ? profile_choose(profile, wish) : -1;
    return index >= 0 ? device_if_open(backend, index) : NULL;
}

static struct device *start_named(const struct backend *backend, struct wish wish) {
    station_claim(backend, true);
    const struct profile *profile = station_learn(backend, wish, CHECKED);
    int index = profile ? profile_choose(profile, wish) : -1;
    if (index >= 0)
        station_start(backend, index);
    station_release(backend);
    return started_device(backend, wish);
}

static struct choice choose_named(const struct backend *backend, const blasmux_call *call) {
    static atomic_bool has_warned[BLASMUX_MAX_BACKENDS];
    struct choice choice = {.reason = BLASMUX_REASON_NAMED};
    if (backend->table->cpu || !lifetime_allows_devices(&choice.reason))
        return choice;
    struct wish wish = current_wish(true);
    struct device *device = started_device(backend, wish);
    if (!device && !(device = start_named(backend, wish))) {
        if (!lifetime_allows_devices(&choice.reason))
            return choice;
        station_refusal(backend, wish);
        if (!settings.strict && !atomic_exchange(&has_warned[backend->number], true))
            say("%s is unusable, so the CPU is used: %s", backend->table->name,
                blasmux_error_message());
        choice.reason = BLASMUX_REASON_NO_DEVICE;
    } else if (device->failure) {
        fail(BLASMUX_DEVICE_FAILED, "%s", device->failure);
        choice.reason = BLASMUX_REASON_FAILED;
    } else if (!offload_supports(device, call)) {
        choice.reason = BLASMUX_REASON_DECLINED;
    } else {
        choice.device = device;
    }
    return choice;
}

/* What BLASMUX_STRICT makes of a call that could not go to the back end that was named. */
static blasmux_status refuse(const struct backend *backend, const blasmux_call *call,
                             blasmux_reason reason) {
    if (reason == BLASMUX_REASON_NAMED || reason == BLASMUX_REASON_DECLINED)
        return BLASMUX_OK;
    bool has_cause = reason == BLASMUX_REASON_NO_DEVICE || reason == BLASMUX_REASON_FAILED;
    return fail(reason == BLASMUX_REASON_FAILED ? BLASMUX_DEVICE_FAILED : BLASMUX_UNAVAILABLE,
                "BLASMUX_STRICT: %s cannot run on %s: %s", name_of(call), backend->table->name,
                has_cause ? blasmux_error_message()
                          : report_of(placed(call, DEFAULT_CPU, reason)).reason_text);
}

static blasmux_status run_on_device(const blasmux_call *call, struct choice choice,
                                    bool is_strict) {
    blasmux_status status = offload(choice.device, call, is_strict);
    if (status == BLASMUX_OK)
        remember_call(call, choice.device->backend->number, choice.reason);
    else if (is_strict)
        return fail(status, "BLASMUX_STRICT: %s: %s", name_of(call), blasmux_error_message());
    else
        remember_call(call, DEFAULT_CPU,
                      status == BLASMUX_NO_MEMORY ? BLASMUX_REASON_NO_MEMORY
                                                  : BLASMUX_REASON_FAILED);
    return BLASMUX_OK;
}

blasmux_status route(const blasmux_call *call) {
    bool is_strict = settings.strict;
    const char *absent = settings_absent_backend();
    if (is_strict && absent && thread_backend == UNSET)
        return fail(BLASMUX_UNAVAILABLE, "BLASMUX_STRICT: %s", absent);

    int named = named_backend();
    struct choice choice = {.reason = default_reason(call)};
    if (named >= 0)
        choice = choose_named(registry_at(named), call);
    else if (level_of(call) == 3 && !is_small(call))
        choice = choose_automatically(call);

    blasmux_status status = BLASMUX_OK;
    if (choice.device && lifetime_begin_use(&choice.reason)) {
        status = run_on_device(call, choice, is_strict);
        choice.device->backlog -= choice.booked;
        lifetime_end_use();
        return status;
    }
    if (is_strict && named >= 0)
        status = refuse(registry_at(named), call, choice.reason);
    if (status == BLASMUX_OK) {
        cpu_run(call);
        remember_call(call, DEFAULT_CPU, choice.reason);
    }
    return status;
}
