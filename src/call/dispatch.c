/* Normalises a call, settles it if it is trivial, has it computed, and records where. */
#include "call/dispatch.h"

#include "call/conjugate.h"
#include "call/normalise.h"
#include "call/trivial.h"
#include "cpu/library.h"
#include "platform/system.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "report/log.h"
#include "select/route.h"

blasmux_status settle_or_run(blasmux_call *call, bool is_conjugated,
                             blasmux_status (*run)(const blasmux_call *)) {
    if (!is_trivial(call))
        return is_conjugated ? run_conjugated(call, run) : run(call);
    settle_trivial(call);
    remember_call(call, DEFAULT_CPU, BLASMUX_REASON_TRIVIAL);
    return BLASMUX_OK;
}

static blasmux_status compute(blasmux_call call, const struct choice *choice) {
    bool is_conjugated = normalise(&call);
    if (choice && !is_conjugated && !is_trivial(&call))
        return route_as(&call, *choice);
    return settle_or_run(&call, is_conjugated, route);
}

blasmux_status dispatch_choose(blasmux_call call, struct choice *choice) {
    *choice = (struct choice){.reason = BLASMUX_REASON_TRIVIAL};
    blasmux_status status = library_require();
    if (status != BLASMUX_OK || normalise(&call) || is_trivial(&call))
        return status;
    return route_choose(&call, choice);
}

blasmux_status dispatch_as(const blasmux_call *call, const struct choice *choice) {
    if (!settings.log)
        return compute(*call, choice);
    double start = seconds_now();
    blasmux_status status = compute(*call, choice);
    if (status == BLASMUX_OK)
        log_call(call, seconds_now() - start);
    return status;
}

blasmux_status dispatch(const blasmux_call *call) {
    blasmux_status status = library_require();
    return status == BLASMUX_OK ? dispatch_as(call, NULL) : status;
}
