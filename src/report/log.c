/* The call log and the summary. The tallies are atomic, so that no lock can be lost to a fork. */
#include "report/log.h"

#include "platform/files.h"
#include "platform/text.h"
#include "registry/registry.h"
#include "registry/settings.h"
#include "report/last_call.h"
#include "report/message.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>

enum { PLACES = PROGRAM_CPU + 1, ROUTINES = BLASMUX_ROUTINE_COUNT * PRECISION_COUNT };

/* The summary's table of routines stops after this many. */
enum { BUSIEST_ROUTINES = 10 };

struct tally {
    _Atomic uint64_t calls, nanoseconds;
};

struct book {
    struct tally by_reason[PLACES][BLASMUX_REASON_COUNT];
    struct tally by_routine[ROUTINES], offloaded[ROUTINES], start_ups[PLACES];
    char problems[PLACES][BLASMUX_TEXT_SIZE];
};

static struct book own_book;
static struct book *_Atomic book = &own_book;

static void count(struct tally *tally, double seconds) {
    tally->calls++;
    tally->nanoseconds += (uint64_t)(seconds * 1e9);
}

static double seconds_in(const struct tally *tally) {
    return (double)tally->nanoseconds * 1e-9;
}

static void print_call(const blasmux_call *call, double seconds) {
    const struct traits *traits = &TRAITS[call->routine];
    const struct {
        const char *name;
        char letter;
    } options[] = {{"layout", call->layout == 'R' ? 'R' : '\0'},
                   {"side", call->side},
                   {"uplo", call->uplo},
                   {"transa", call->transa},
                   {"transb", call->transb},
                   {"diag", call->diag}};
    const struct {
        bool is_used;
        int64_t value;
    } sizes[] = {{traits->has_m, call->m}, {traits->has_n, call->n}, {traits->has_k, call->k}};

    char text[2 * BLASMUX_NAME_SIZE] = "";
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].letter)
            APPEND_TEXT(text, " %s=%c", options[i].name, options[i].letter);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i].is_used)
            APPEND_TEXT(text, " %c=%" PRId64, "mnk"[i], sizes[i].value);
    blasmux_call_report report = report_of(last_call);
    say("%s%s backend=%s reason=%s time=%.3fms", report.routine, text, report.backend,
        report.reason_name, seconds * 1e3);
}

void log_call(const blasmux_call *call, double seconds) {
    int routine = (int)call->routine * PRECISION_COUNT + (int)call->precision;
    count(&book->by_reason[last_call.backend][last_call.reason], seconds);
    count(&book->by_routine[routine], seconds);
    if (last_call.backend < DEFAULT_CPU && registry_at(last_call.backend)->table->device)
        count(&book->offloaded[routine], seconds);
    if (settings.log & LOG_CALLS)
        print_call(call, seconds);
}

void log_start_up(int backend, double seconds) {
    count(&book->start_ups[backend], seconds);
}

void log_problem(int backend, const char *problem) {
    SET_TEXT(book->problems[backend], "%s", problem);
}

static void print_reasons(double total_seconds) {
    say("%-10s %12s %11s %6s  %s", "back end", "calls", "seconds", "share", "why");
    for (int place = 0; place < PLACES; place++) {
        for (int reason = 0; reason < BLASMUX_REASON_COUNT; reason++) {
            const struct tally *tally = &book->by_reason[place][reason];
            if (tally->calls == 0)
                continue;
            blasmux_call_report report =
                report_of((struct last_call){1, 0, (uint8_t)place, (uint8_t)reason});
            say("%-10s %12" PRIu64 " %11.6f %5.1f%%  %s: %s", report.backend, tally->calls,
                seconds_in(tally), 100 * seconds_in(tally) / MAX(total_seconds, 1e-9),
                report.reason_name, report.reason_text);
        }
    }
}

static int by_time_descending(const void *first, const void *second) {
    uint64_t left = book->by_routine[*(const int *)first].nanoseconds;
    uint64_t right = book->by_routine[*(const int *)second].nanoseconds;
    return (left < right) - (left > right);
}

static void print_routines(void) {
    int order[ROUTINES];
    size_t used = 0;
    for (int routine = 0; routine < ROUTINES; routine++)
        if (book->by_routine[routine].calls > 0)
            order[used++] = routine;
    qsort(order, used, sizeof *order, by_time_descending);
    say("%-10s %12s %11s  %s", "routine", "calls", "seconds", "calls on a device");
    for (size_t i = 0; i < MIN(used, BUSIEST_ROUTINES); i++)
        say("%-10s %12" PRIu64 " %11.6f  %" PRIu64,
            TRAITS[order[i] / PRECISION_COUNT].names[order[i] % PRECISION_COUNT],
            book->by_routine[order[i]].calls, seconds_in(&book->by_routine[order[i]]),
            book->offloaded[order[i]].calls);
}

void blasmux_print_summary(void) {
    uint64_t calls = 0;
    double seconds = 0;
    for (int routine = 0; routine < ROUTINES; routine++) {
        calls += book->by_routine[routine].calls;
        seconds += seconds_in(&book->by_routine[routine]);
    }
    if (calls == 0) {
        say("summary: no BLAS call arrived");
        return;
    }
    say("summary: %" PRIu64 " calls in %.6f seconds", calls, seconds);
    print_reasons(seconds);
    print_routines();
    for (int backend = 0; backend < blasmux_backend_count(); backend++) {
        if (book->start_ups[backend].calls > 0)
            say("%s: start-up took %.3f of those seconds", blasmux_backend_name(backend),
                seconds_in(&book->start_ups[backend]));
        if (*book->problems[backend])
            say("%s: %s", blasmux_backend_name(backend), book->problems[backend]);
    }
}

void log_print_summary(void) {
    if (book == &own_book)
        blasmux_print_summary();
}

void log_forget_calls(void) {
    memset(&own_book, 0, offsetof(struct book, problems));
}

blasmux_status log_share(const char *path) {
    struct book *shared = map_shared_file(path, sizeof *shared);
    if (!shared)
        return BLASMUX_UNAVAILABLE;
    book = shared;
    return BLASMUX_OK;
}

blasmux_status blasmux_share_summary(int file, const char *path) {
    int error = posix_fallocate(file, 0, sizeof *book);
    return error ? fail(BLASMUX_UNAVAILABLE, "%s: %s", path, strerror(error)) : log_share(path);
}
