/* Keeps devices out of forked children and out of a process that is exiting. */
#include "registry/lifetime.h"

#include "platform/system.h"
#include "registry/settings.h"
#include "report/log.h"

#include <pthread.h>
#include <stdlib.h>

/* How long exit and fork wait for calls that are on a device. After that it has probably hung. */
#define WAIT_SECONDS 30.0
#define POLL_SECONDS 200e-6

static atomic_bool is_forked, is_exiting, fork_waits;
static atomic_int users, forks;
/* A signal handler may call exit on a thread that is itself using a device. */
static FAST_THREAD_LOCAL int own_uses;

static void wait_for_users(void) {
    double deadline = seconds_now() + WAIT_SECONDS;
    while (users > own_uses && seconds_now() < deadline)
        sleep_seconds(POLL_SECONDS);
}

static void before_fork(void) {
    forks++;
    if (fork_waits)
        wait_for_users();
}

static void after_fork(void) {
    forks--;
}

static void enter_child(void) {
    is_forked = true;
    forks = 0;
    users = own_uses;
    log_forget_calls();
}

void lifetime_start(void) {
    pthread_atfork(before_fork, after_fork, enter_child);
}

void lifetime_note_fork(void) {
    is_forked = true;
}

bool lifetime_allows_devices(blasmux_reason *reason) {
    if (!is_forked && !is_exiting)
        return true;
    *reason = is_forked ? BLASMUX_REASON_FORKED : BLASMUX_REASON_EXITING;
    return false;
}

bool lifetime_begin_use(blasmux_reason *reason) {
    users++;
    while (fork_waits && forks > 0 && own_uses == 0) {
        users--;
        sleep_seconds(POLL_SECONDS);
        users++;
    }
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
    if (!atomic_exchange(&is_exiting, true))
        wait_for_users();
}

void lifetime_guard_fork(void) {
    fork_waits = true;
}

void lifetime_guard_exit(void) {
    atexit(close_devices);
}

__attribute__((destructor)) static void finish(void) {
    close_devices();
    if (settings.log & LOG_SUMMARY)
        log_print_summary();
}
