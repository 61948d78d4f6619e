/* Starts a device once it would have paid for itself, and uses it when it is faster. */
#include "select/automatic.h"

#include "registry/lifetime.h"
#include "select/cost.h"
#include "select/outlook.h"

static _Atomic int64_t saved_nanoseconds;

static int64_t nanoseconds(double seconds) {
    enum { LONGEST_SECONDS = 1000000 }; /* so that sums cannot overflow */
    return (int64_t)((seconds < LONGEST_SECONDS ? seconds : LONGEST_SECONDS) * 1e9);
}

double savings_so_far(void) {
    return (double)saved_nanoseconds * 1e-9;
}

/* One step towards using a device: measure it, or else start it. False if another thread is at it;
 * the CPU is then quicker than waiting. */
static bool advance(const struct outlook *outlook) {
    const struct backend *backend = outlook->backend;
    const struct wish wish = current_wish(false);
    if (!station_claim(backend, false))
        return false;
    bool moved = true;
    if (outlook->is_measured) {
        station_start(backend, outlook->index);
        if (device_if_open(backend, outlook->index))
            saved_nanoseconds = 0;
    } else {
        moved = station_learn(backend, wish, MEASURED) != NULL;
    }
    if (moved && profile_choose(station_profile(backend), wish) < 0)
        station_refusal(backend, wish);
    station_release(backend);
    return moved;
}

/* A call waits for the device only if it would still be done sooner than on the CPU. */
static struct choice book(const struct outlook *outlook, double cpu_seconds) {
    int64_t own = nanoseconds(outlook->seconds);
    int64_t ahead = atomic_fetch_add(&outlook->device->backlog, own);
    if (ahead + own <= nanoseconds(cpu_seconds))
        return (struct choice){outlook->device, BLASMUX_REASON_DEVICE_FASTER, own};
    outlook->device->backlog -= own;
    return (struct choice){.reason = BLASMUX_REASON_BUSY};
}

struct choice choose_automatically(const blasmux_call *call) {
    struct outlooks outlooks;
    blasmux_reason reason;
    for (bool is_counted = false; lifetime_allows_devices(&reason); is_counted = true) {
        outlooks_for(call, &outlooks, false);
        const struct outlook *best = fastest_outlook(&outlooks, false);
        const struct outlook *started = fastest_outlook(&outlooks, true);
        if (!best)
            return (struct choice){.reason = main_obstacle(&outlooks)};
        if (!beats_cpu(best->seconds, outlooks.cpu_seconds))
            return (struct choice){.reason = BLASMUX_REASON_CPU_FASTER};
        if (started && !beats_cpu(started->seconds, outlooks.cpu_seconds))
            started = NULL;
        if (best != started) {
            double otherwise = started ? started->seconds : outlooks.cpu_seconds;
            if (!is_counted)
                saved_nanoseconds += nanoseconds(otherwise - best->seconds);
            if (savings_so_far() >= best->start_seconds && advance(best))
                continue;
        }
        return started ? book(started, outlooks.cpu_seconds)
                       : (struct choice){.reason = BLASMUX_REASON_START_UP};
    }
    return (struct choice){.reason = reason};
}
