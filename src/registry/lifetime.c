/* Keeps devices out of forked children and out of a process that is exiting. */
#include "registry/lifetime.h"

#include "platform/system.h"
#include "registry/settings.h"
#include "report/log.h"

#include <pthread.h>
#include <stdlib.h>

/* How long exit waits for calls that are on a device. After that the device has probably hung. */
#define EXIT_WAIT_SECONDS 30.0

static atomic_bool is_forked, is_exiting;
static atomic_int users;
/* A signal handler may call exit on a thread that is itself using a device. */
static FAST_THREAD_LOCAL int own_uses;

static void enter_child(void) {
    is_forked = true;
    users = own_uses;
    log_forget_calls();
}

void lifetime_start(void) {
    pthread_atfork(NULL, NULL, enter_child);
}

bool lifetime_allows_devices(blasmux_reason *reason) {
    if (!is_forked && !is_exiting)
        return true;
    *reason = is_forked ? BLASMUX_REASON_FORKED : BLASMUX_REASON_EXITING;
    return false;
}

bool lifetime_begin_use(blasmux_reason *reason) {
    users++;
    own_uses++;
    if (lifetime_allows_devices(reason))
        return true;
    lifetime_end_use();
    return false;
}

void lifetime_end_use(void) {
    own_uses--;
    users--;
}

static void close_devices(void) {
    if (atomic_exchange(&is_exiting, true))
        return;
    double deadline = seconds_now() + EXIT_WAIT_SECONDS;
    while (users > own_uses && seconds_now() < deadline)
        sleep_seconds(1e-3);
}

void lifetime_guard_exit(void) {
    atexit(close_devices);
}

__attribute__((destructor)) static void finish(void) {
    close_devices();
    if (settings.log & LOG_SUMMARY)
        log_print_summary();
}
