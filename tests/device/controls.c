/* What a test can make the device do, and what the device counts. */
#include "parts.h"

#include <unistd.h>

enum { POLL_MICROSECONDS = 500 };

struct tallies tallies = {.opened = -1};
_Atomic int64_t memory_cap = INT64_MAX;
atomic_uint delay_seed;

static _Atomic int64_t failing_operation;
static _Atomic enum testdevice_failure planned_failure;
static _Atomic(const char *) failure_site;
static atomic_bool lost, holding, has_stopped;

void tally(_Atomic int64_t *counter, int64_t amount) {
    atomic_fetch_add_explicit(counter, amount, RELAXED);
}

blasmux_status begin_operation(const char *name, bool *loses) {
    if (atomic_fetch_add_explicit(&tallies.operations, 1, RELAXED) + 1 != failing_operation)
        return BLASMUX_OK;
    failure_site = name;
    if (planned_failure == TESTDEVICE_REFUSES || planned_failure == TESTDEVICE_EXHAUSTED) {
        tally(&tallies.errors, 1);
        return host->fail(planned_failure == TESTDEVICE_REFUSES ? BLASMUX_DEVICE_FAILED
                                                                : BLASMUX_NO_MEMORY,
                          TESTDEVICE_FAILURE_TEXT " in %s", name);
    }
    if (loses)
        *loses = true;
    else
        lose_device();
    return BLASMUX_OK;
}

void lose_device(void) {
    atomic_store_explicit(&lost, true, RELAXED);
}

bool is_lost(void) {
    return atomic_load_explicit(&lost, RELAXED);
}

bool scribbles(void) {
    return planned_failure == TESTDEVICE_SCRIBBLES;
}

blasmux_status report_loss(void) {
    if (!is_lost())
        return BLASMUX_OK;
    tally(&tallies.errors, 1);
    return host->fail(BLASMUX_DEVICE_FAILED, TESTDEVICE_FAILURE_TEXT ": the device is lost");
}

void wait_while_held(void) {
    while (atomic_load_explicit(&holding, RELAXED)) {
        has_stopped = true;
        usleep(POLL_MICROSECONDS);
    }
}

static void fail_at(int64_t nth, enum testdevice_failure failure) {
    planned_failure = failure;
    failure_site = NULL;
    failing_operation = tallies.operations + nth;
}

static void cap_memory(int64_t bytes) {
    memory_cap = bytes;
}

static void delay(unsigned seed) {
    delay_seed = seed;
}

static void pin(const void *start, size_t bytes) {
    object_create(
        &(struct object){.kind = PINNED_BY_PROGRAM, .data = (char *)start, .bytes = bytes},
        sizeof(struct object));
}

static void reset(void) {
    objects_reset();
    for (int i = 0; i < BLASMUX_MAX_DEVICES; i++)
        devices[i].was_reset = true;
}

static void hold(void) {
    has_stopped = false;
    holding = true;
}

static void wait_until_held(void) {
    while (!has_stopped)
        usleep(POLL_MICROSECONDS);
}

static void let_go(void) {
    holding = false;
}

static struct testdevice_counters counters(void) {
    return (struct testdevice_counters){.loads = tallies.loads,
                                        .opened = tallies.opened,
                                        .operations = tallies.operations,
                                        .computes = tallies.computes,
                                        .bytes_up = tallies.bytes_up,
                                        .bytes_down = tallies.bytes_down,
                                        .direct_bytes_up = tallies.direct_bytes_up,
                                        .direct_bytes_down = tallies.direct_bytes_down,
                                        .live_bytes = tallies.live_bytes,
                                        .peak_bytes = tallies.peak_bytes,
                                        .pinned_bytes = tallies.pinned_bytes,
                                        .objects = tallies.objects,
                                        .queued = tallies.queued,
                                        .errors = tallies.errors,
                                        .failure_site = failure_site};
}

BLASMUX_API const struct testdevice_controls testdevice_controls = {
    fail_at, cap_memory, delay, pin, reset, hold, wait_until_held, let_go, counters};
