/* Chooses the place for a call, and falls back to the CPU with the reason if that place is lost. */
#include "select/route.h"

#include "cpu/loan.h"
#include "cpu/small.h"
#include "cpu/wide.h"
#include "offload/offload.h"
#include "registry/lifetime.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "report/message.h"
#include "select/automatic.h"
#include "select/small.h"
#include "select/station.h"

static struct choice choose_named(const struct backend *backend, const blasmux_call *call) {
    struct choice choice = {.reason = BLASMUX_REASON_NAMED};
    if (backend->table->device)
        choice.device = station_device(backend, current_wish(true), &choice.reason);
    if (choice.reason == BLASMUX_REASON_NO_DEVICE && !settings.strict)
        warn_of_fallback(backend);
    if ((choice.device && !offload_supports(choice.device, call)) ||
        (backend->table->small && !small_is_chosen(call)))
        choice = (struct choice){.reason = BLASMUX_REASON_DECLINED};
    return choice;
}

/* What BLASMUX_STRICT makes of a call that could not go to the back end that was named. */
static blasmux_status refuse(const struct backend *backend, const blasmux_call *call,
                             blasmux_reason reason) {
    if (reason == BLASMUX_REASON_NAMED || reason == BLASMUX_REASON_DECLINED)
        return BLASMUX_OK;
    return fail(reason == BLASMUX_REASON_FAILED ? BLASMUX_DEVICE_FAILED : BLASMUX_UNAVAILABLE,
                "BLASMUX_STRICT: %s cannot run on %s: %s", name_of(call), backend->table->name,
                reason == BLASMUX_REASON_EXITING ? reason_text(reason) : blasmux_error_message());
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

blasmux_status route_choose(const blasmux_call *call, struct choice *choice) {
    blasmux_status status = require_named_backend();
    if (status != BLASMUX_OK)
        return status;
    int named = named_backend();
    if (named >= 0)
        *choice = choose_named(registry_at(named), call);
    else if (level_of(call) == 3 && !is_small(call))
        *choice = choose_automatically(call);
    else
        *choice = (struct choice){.reason = default_reason(call)};
    return BLASMUX_OK;
}

blasmux_status route_as(const blasmux_call *call, struct choice choice) {
    bool is_strict = settings.strict;
    int named = named_backend();
    blasmux_status status = BLASMUX_OK;
    if (choice.device && lifetime_begin_use(&choice.reason)) {
        status = run_on_device(call, choice, is_strict);
        choice.device->backlog -= choice.booked;
        lifetime_end_use();
        return status;
    }
    if (is_strict && named >= 0)
        status = refuse(registry_at(named), call, choice.reason);
    if (status == BLASMUX_OK && current_loan && !small_is_chosen(call))
        current_loan->stays = true;
    else if (status == BLASMUX_OK)
        status = cpu_run_wide(call);
    if (status == BLASMUX_OK)
        remember_call(call, cpu_place(call), choice.reason);
    return status;
}

blasmux_status route(const blasmux_call *call) {
    struct choice choice;
    blasmux_status status = route_choose(call, &choice);
    return status == BLASMUX_OK ? route_as(call, choice) : status;
}
