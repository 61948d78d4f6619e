/* What blasmux costs a whole program: one that never calls BLAS, and ones of several lengths. */
#include "common.h"

#include "platform/system.h"
#include "platform/text.h"

#include <err.h>
#include <glob.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PRELOAD_TARGET_SECONDS 2e-3
enum { IDLE_RUNS_PER_REPEAT = 20 };

static const char IDLE[] = "--be-idle", CALLER[] = "--be-caller";

static struct {
    const char *backend;
    int64_t size, calls, repeats;
} options = {"cublas", 2048, 64, 2};

static const struct argp_option OPTIONS[] = {
    {"size", 's', "SIZE", 0, "Of the programs' dgemm (default: 2048)", 0},
    {"calls", 'n', "COUNT", 0, "Made by the longest program; each other makes half (default: 64)",
     0},
    {"repeats", 'r', "COUNT", 0, "Runs of each program, of which the least counts (default: 2)", 0},
    {"backend", 'b', "NAME", 0, "Whose start-up is the yardstick (default: cublas)", 0},
    {0}};

static const char HELP[] = "Time whole programs, from start to exit, on blasmux and on OpenBLAS, "
                           "once the machine has been "
                           "measured.\vExample:\n  start_up --size 4096 --calls 16";

static error_t parse_option(int key, char *text, struct argp_state *state) {
    switch (key) {
    case 's': options.size = integer_argument(state, "--size", text, 1, 16384); break;
    case 'n': options.calls = integer_argument(state, "--calls", text, 1, INT_MAX); break;
    case 'r': options.repeats = integer_argument(state, "--repeats", text, 1, MOST_RUNS); break;
    case 'b': options.backend = text; break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* The exit status is the number of threads. */
static int be_idle(void) {
    glob_t threads;
    if (glob("/proc/self/task/*", 0, NULL, &threads) != 0)
        return 0;
    int count = (int)threads.gl_pathc;
    globfree(&threads);
    return count;
}

static int be_caller(const char *library, const char *text, const char *calls) {
    static struct problem problem;
    struct workload_case item;
    char error[BLASMUX_TEXT_SIZE];
    if (!case_parse(text, 0, &item, error))
        errx(EXIT_USAGE, "%s", error);
    problem_prepare(&problem, &item);
    void *function = find_routine(must_open(library), &item.call);
    for (int64_t left = strtoll(calls, NULL, 10); left > 0; left--) {
        time_call(&problem, function);
        problem.is_spent = false; /* beta is 0 */
    }
    must_verify(&problem, library);
    return EXIT_SUCCESS;
}

static double time_child(const char *const *arguments, const char *setting, int *status) {
    double start = seconds_now();
    *status = wait_for_exit(
        start_self(arguments, (const char *[]){setting, NULL}, STDIN_FILENO, STDOUT_FILENO));
    return seconds_now() - start;
}

static void measure_preloading(const char *blasmux) {
    char settings[2][PATH_MAX] = {"LD_PRELOAD=", "LD_PRELOAD="};
    APPEND_TEXT(settings[1], "%s", blasmux);
    struct timings timings[2] = {0};
    int threads[2] = {0};
    for (int run = 0; run < options.repeats * 2 * IDLE_RUNS_PER_REPEAT; run++)
        timings_add(&timings[run % 2], time_child((const char *[]){"start_up", IDLE, NULL},
                                                  settings[run % 2], &threads[run % 2]));
    double alone = timings_quantile(&timings[0], 0.5);
    double added = timings_quantile(&timings[1], 0.5) - alone;
    printf("preloading into a program of %.2f ms adds %.2f ms and %d threads; target under %.0f ms "
           "and none: %s\n",
           1e3 * alone, 1e3 * added, threads[1] - threads[0], 1e3 * PRELOAD_TARGET_SECONDS,
           verdict(added < PRELOAD_TARGET_SECONDS && threads[0] > 0 && threads[1] == threads[0]));
}

static double time_program(const char *library, const char *backend, int64_t size, int64_t calls) {
    char text[CASE_TEXT_SIZE], count[BLASMUX_NAME_SIZE], setting[BLASMUX_NAME_SIZE];
    SET_TEXT(text, "dgemm %" PRId64, size);
    SET_TEXT(count, "%" PRId64, calls);
    SET_TEXT(setting, "BLASMUX_BACKEND=%s", backend);
    int status = 0;
    double seconds = time_child((const char *[]){"start_up", CALLER, library, text, count, NULL},
                                setting, &status);
    if (status != 0)
        exit(EXIT_FAILURE);
    return seconds;
}

/* Returns how much longer the program takes on blasmux. */
static double compare(const char *blasmux, const char *backend, int64_t size, int64_t calls) {
    double direct = INFINITY, through = INFINITY;
    for (int64_t run = 0; run < options.repeats; run++) {
        direct = fmin(direct, time_program(OPENBLAS_LIBRARY, "", size, calls));
        through = fmin(through, time_program(blasmux, backend, size, calls));
    }
    printf("%6" PRId64 " x dgemm %-6" PRId64 " %-10s %9.1f %9.1f %+9.1f\n", calls, size, backend,
           1e3 * direct, 1e3 * through, 1e3 * (through - direct));
    return through - direct;
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], IDLE) == 0)
        return be_idle();
    if (count == 5 && strcmp(arguments[1], CALLER) == 0)
        return be_caller(arguments[2], arguments[3], arguments[4]);
    parse_arguments(&(struct argp){OPTIONS, parse_option, .doc = HELP}, count, arguments, NULL);
    char blasmux[PATH_MAX];
    built_file(CORE_LIBRARY, blasmux);
    measure_preloading(blasmux);

    time_program(blasmux, "auto", options.size, options.calls); /* stores the machine's profile */
    printf("%-21s %-10s %9s %9s %9s\n", "whole program, in ms", "back end", "OpenBLAS", "blasmux",
           "added");
    /* One small call on a named device costs a start-up and nothing else. */
    double start_up = compare(blasmux, options.backend, 64, 1);
    double worst = compare(blasmux, "auto", 64, 1000);
    for (int64_t calls = options.calls; calls > 0; calls /= 2)
        worst = fmax(worst, compare(blasmux, "auto", options.size, calls));
    printf("most added: %.0f ms; target one start-up, %.0f ms: %s\n", 1e3 * worst, 1e3 * start_up,
           verdict(worst <= start_up));
    return EXIT_SUCCESS;
}
