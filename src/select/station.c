/* Profiles are replaced, never changed, so that the selector reads them without a lock. */
#include "select/station.h"

#include "platform/system.h"
#include "platform/text.h"
#include "profile/store.h"
#include "profile/survey.h"
#include "registry/lifetime.h"
#include "report/last_call.h"
#include "report/log.h"
#include "report/message.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct station {
    _Atomic(const struct profile *) profile;
    atomic_bool has_looked, has_refused, has_warned;
    pthread_mutex_t claim; /* zeros are a valid mutex on Linux */
    int cancel_state;
} stations[BLASMUX_MAX_BACKENDS];

void station_adopt(const struct backend *backend, struct profile *profile) {
    struct station *station = &stations[backend->number];
    const struct profile *previous = station->profile;
    do
        profile->previous = previous;
    while (!atomic_compare_exchange_weak(&station->profile, &previous, profile));
}

const struct profile *station_profile(const struct backend *backend) {
    struct station *station = &stations[backend->number];
    if (!station->has_looked && !station->profile) {
        char path[BLASMUX_TEXT_SIZE];
        store_path(backend, path);
        struct profile *stored = store_read(path);
        const struct profile *none = NULL;
        if (!atomic_compare_exchange_strong(&station->profile, &none, stored))
            free(stored);
        station->has_looked = true;
    }
    return station->profile;
}

bool station_claim(const struct backend *backend, bool waits) {
    struct station *station = &stations[backend->number];
    if ((waits ? pthread_mutex_lock(&station->claim) : pthread_mutex_trylock(&station->claim)) != 0)
        return false;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &station->cancel_state);
    return true;
}

void station_release(const struct backend *backend) {
    struct station *station = &stations[backend->number];
    int cancel_state = station->cancel_state;
    pthread_mutex_unlock(&station->claim);
    pthread_setcancelstate(cancel_state, NULL);
}

const struct profile *station_learn(const struct backend *backend, struct wish wish,
                                    enum knowledge wanted) {
    const struct profile *known = station_profile(backend);
    if (known && profile_settles(known, wish, wanted))
        return known;
    double start = seconds_now();
    struct profile *fresh =
        survey_run(&(struct survey){.backend = backend, .wish = wish, .wanted = wanted});
    if (fresh)
        station_adopt(backend, fresh);
    log_start_up(backend->number, seconds_now() - start);
    return fresh;
}

static void record_problem(const struct backend *backend) {
    struct profile *failed = calloc(1, sizeof *failed);
    if (!failed)
        return;
    SET_TEXT(failed->problem, "%s", blasmux_error_message());
    SET_TEXT(failed->remedy, "run 'blasmux info'");
    station_adopt(backend, failed);
}

/* The profile's key should have caught a change of card. If not, the next program measures anew. */
static void check_identity(const struct backend *backend, const struct device *device) {
    const struct profile *profile = station_profile(backend);
    if (device->index >= profile->count ||
        strcmp(profile->devices[device->index].info.name, device->info.name) == 0)
        return;
    char path[BLASMUX_TEXT_SIZE];
    store_path(backend, path);
    unlink(path);
}

void station_start(const struct backend *backend, int index) {
    blasmux_reason reason;
    if (device_if_open(backend, index) || !lifetime_begin_use(&reason))
        return;
    double start = seconds_now();
    struct device *device = NULL;
    blasmux_status status = device_open(backend, index, &device);
    if (status == BLASMUX_NO_MEMORY) /* another process may let go */
        status = device_open(backend, index, &device);
    if (status == BLASMUX_OK)
        check_identity(backend, device);
    else
        record_problem(backend);
    log_start_up(backend->number, seconds_now() - start);
    lifetime_end_use();
}

blasmux_status station_refusal(const struct backend *backend, struct wish wish) {
    const struct profile *profile = station_profile(backend);
    const char *remedy = "";
    if (profile)
        profile_explain_refusal(profile, wish, &remedy);
    fail(BLASMUX_UNAVAILABLE, "%s%s%s", blasmux_error_message(), *remedy ? "; " : "", remedy);
    if (!atomic_exchange(&stations[backend->number].has_refused, true))
        log_problem(backend->number, blasmux_error_message());
    return BLASMUX_UNAVAILABLE;
}

static struct device *started_device(const struct backend *backend, struct wish wish) {
    const struct profile *profile = station_profile(backend);
    int index = profile ? profile_choose(profile, wish) : -1;
    return index >= 0 ? device_if_open(backend, index) : NULL;
}

static struct device *check_and_start(const struct backend *backend, struct wish wish) {
    station_claim(backend, true);
    const struct profile *profile = station_learn(backend, wish, CHECKED);
    int index = profile ? profile_choose(profile, wish) : -1;
    if (index >= 0)
        station_start(backend, index);
    station_release(backend);
    return started_device(backend, wish);
}

struct device *station_device(const struct backend *backend, struct wish wish,
                              blasmux_reason *reason) {
    struct device *device = NULL;
    if (lifetime_allows_devices(reason) && !(device = started_device(backend, wish)))
        device = check_and_start(backend, wish);
    if (!lifetime_allows_devices(reason)) {
        fail(BLASMUX_UNAVAILABLE, "%s", reason_text(*reason));
    } else if (!device) {
        *reason = BLASMUX_REASON_NO_DEVICE;
        station_refusal(backend, wish);
    } else if (device->failure) {
        *reason = BLASMUX_REASON_FAILED;
        fail(BLASMUX_DEVICE_FAILED, "%s", device->failure);
    } else {
        return device;
    }
    return NULL;
}

void warn_of_fallback(const struct backend *backend) {
    if (!atomic_exchange(&stations[backend->number].has_warned, true))
        say("%s is unusable, so the CPU is used: %s", backend->table->name,
            blasmux_error_message());
}
