/* How well automatic selection does on random level-3 calls, against both back ends forced.
 *
 * There are two passes, one on the CPU and one on the device, so that OpenBLAS's spinning threads
 * never disturb an offload. `auto` is timed in the pass of its choice, in turns with the back end
 * that it chose. */
#include "common.h"

#include "cli/explain.h"
#include "cli/progress.h"
#include "cli/workload/machine.h"
#include "cli/workload/random.h"
#include "platform/system.h"

#include <dlfcn.h>
#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NEAR_RATIO 1.10  /* of the better back end, which */
#define NEAR_SHARE 0.95  /* this share of the calls should reach */
#define WORST_RATIO 1.25 /* to OpenBLAS */

/* A call is repeated for this long, and for the longer time while it has few runs, or while two
 * timings of the same work disagree. */
#define SHORT_SECONDS 0.03
#define LONG_SECONDS 0.25
#define AGREEMENT 1.05
enum { SMALLEST_SIZE = 8, FEW_RUNS = 3, START_SIZE = 2048, MOST_START_CALLS = 200 };

enum way { AUTOMATIC, CPU, DEVICE, WAYS };

struct trial {
    struct workload_case item;
    struct timings timings[WAYS];
    blasmux_call_report reports[WAYS];
};

static struct {
    int64_t seed, count, largest;
    const char *backends[WAYS], *csv;
} options = {1, 200, 8192, {"auto", "openblas", "cublas"}, NULL};

static const struct argp_option OPTIONS[] = {
    {"seed", 's', "NUMBER", 0, "Of the random calls (default: 1)", 0},
    {"count", 'n', "COUNT", 0, "How many calls (default: 200)", 0},
    {"largest", 'l', "SIZE", 0, "Sizes are log-uniform from 8 to this (default: 8192)", 0},
    {"backend", 'b', "NAME", 0, "The device back end (default: cublas)", 0},
    {"csv", 'c', "FILE", 0, "Write every call, with its times and their predictions", 0},
    {0}};

static const char HELP[] =
    "Compare automatic selection with the better forced back end, on random level-3 calls of all "
    "routines, precisions and options. Each time is the least of its runs.\v"
    "Example:\n  OPENBLAS_NUM_THREADS=2 selection --seed 7 --csv calls.csv";

static error_t parse_option(int key, char *text, struct argp_state *state) {
    switch (key) {
    case 's': options.seed = integer_argument(state, "--seed", text, 0, INT_MAX); break;
    case 'n': options.count = integer_argument(state, "--count", text, 1, 100000); break;
    case 'l':
        options.largest = integer_argument(state, "--largest", text, SMALLEST_SIZE, 32768);
        break;
    case 'b': options.backends[DEVICE] = text; break;
    case 'c': options.csv = text; break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static struct workload_case random_case(uint64_t *counter) {
    blasmux_call call = {.layout = 'C', .alpha = {1, 0}};
    const struct routine *routine = &ROUTINES[BLASMUX_GEMM + random_below(counter, LEVEL_3_COUNT)];
    call.routine = routine->id;
    do
        call.precision = (blasmux_precision)random_below(counter, BLASMUX_Z + 1);
    while (!routine_exists(routine, call.precision));
    /* Real routines treat 'C' as 'T'. */
    for (int option = 0; option < OPTION_LAYOUT; option++) {
        const char *letters = option_letters(&call, option);
        int64_t choices = blasmux_is_complex(call.precision) ? (int64_t)strlen(letters) : 2;
        if (routine->options[option])
            *option_field(&call, option) = letters[random_below(counter, choices)];
    }
    for (const char *letter = routine->sizes; *letter; letter++)
        *size_field(&call, *letter) =
            llround(SMALLEST_SIZE * pow((double)options.largest / SMALLEST_SIZE,
                                        (random_signed(++*counter) + 1) / 2));
    if (output_of(&call) == OPERAND_C)
        call.beta.re = (double)random_below(counter, 2);
    choose_strides(&call, 0);
    return (struct workload_case){.call = call};
}

static void run(struct trial *trial, struct problem *problem, enum way way) {
    if (blasmux_set_thread_backend(options.backends[way]) != BLASMUX_OK)
        errx(EXIT_USAGE, "%s", blasmux_error_message());
    timings_add(&trial->timings[way],
                time_call(problem, find_routine(RTLD_DEFAULT, &trial->item.call)));
    blasmux_last_call(&trial->reports[way]);
    if (trial->timings[way].count == 1)
        must_verify(problem, options.backends[way]);
}

static double least(const struct trial *trial, enum way way) {
    return timings_quantile(&trial->timings[way], 0);
}

static bool ran_on_cpu(const struct trial *trial, enum way way) {
    const char *backend = trial->reports[way].backend;
    return strcmp(backend, options.backends[CPU]) == 0 || strcmp(backend, "small") == 0;
}

/* A device's first run may load a kernel, so it always gets a second. */
static bool needs_more(const struct trial *trial, enum way way, bool is_paired, double elapsed) {
    int runs = trial->timings[way].count;
    if (runs < (way == DEVICE ? 2 : 1))
        return true;
    double ratio = is_paired ? least(trial, AUTOMATIC) / least(trial, way) : 1;
    bool is_unsure = runs < FEW_RUNS || fmax(ratio, 1 / ratio) > AGREEMENT;
    return runs < MOST_RUNS && elapsed < (is_unsure ? LONG_SECONDS : SHORT_SECONDS);
}

static void measure(struct trial *trial, struct problem *problem, enum way way) {
    problem_prepare(problem, &trial->item);
    if (way == CPU)
        run(trial, problem, AUTOMATIC);
    bool is_paired = ran_on_cpu(trial, AUTOMATIC) == (way == CPU);
    double start = seconds_now();
    while (needs_more(trial, way, is_paired, seconds_now() - start)) {
        run(trial, problem, way);
        if (is_paired)
            run(trial, problem, AUTOMATIC);
    }
}

/* As in a program that has been making large calls for a while. */
static void start_device(struct problem *problem) {
    static struct trial trial;
    char error[BLASMUX_TEXT_SIZE];
    case_parse("dgemm", options.largest < START_SIZE ? options.largest : START_SIZE, &trial.item,
               error);
    problem_prepare(problem, &trial.item);
    run(&trial, problem, DEVICE);
    if (ran_on_cpu(&trial, DEVICE))
        errx(EXIT_FAILURE, "%s is not in use: %s", options.backends[DEVICE],
             trial.reports[DEVICE].reason_text);
    do
        run(&trial, problem, AUTOMATIC);
    while (trial.reports[AUTOMATIC].reason == BLASMUX_REASON_START_UP &&
           trial.timings[AUTOMATIC].count < MOST_START_CALLS);
}

static int cpu_threads(void) {
    int (*count)(void) = dlsym(must_open(OPENBLAS_LIBRARY), "openblas_get_num_threads");
    return count ? count() : 0;
}

/* NaN if there is none. It takes no account of options or of beta. */
static double predicted(const struct trial *trial, enum way way) {
    blasmux_explanation explanation;
    return explain_call(&trial->item.call, &explanation) == BLASMUX_OK
               ? predicted_seconds(&explanation, options.backends[way])
               : NAN;
}

static void write_csv(FILE *file, const struct trial *trials) {
    fputs("routine,side,uplo,transa,transb,diag,m,n,k,beta,threads,gflop,auto_ms,auto_median_ms,"
          "auto_runs,cpu_ms,cpu_median_ms,cpu_runs,device_ms,device_median_ms,device_runs,"
          "auto_ran_on,auto_reason,device_ran_on,predicted_cpu_ms,predicted_device_ms\n",
          file);
    for (const struct trial *trial = trials; trial < trials + options.count; trial++) {
        const blasmux_call *call = &trial->item.call;
        char name[ROUTINE_NAME_SIZE];
        routine_name(call, name);
        fputs(name, file);
        for (int option = 0; option < OPTION_LAYOUT; option++)
            fprintf(file, ",%s", (char[]){option_value(call, option), '\0'});
        fprintf(file, ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%g,%d,%g", call->m, call->n, call->k,
                call->beta.re, cpu_threads(), case_flops(&trial->item) / 1e9);
        for (enum way way = 0; way < WAYS; way++)
            fprintf(file, ",%g,%g,%d", 1e3 * least(trial, way),
                    1e3 * timings_quantile(&trial->timings[way], 0.5), trial->timings[way].count);
        fprintf(file, ",%s,%s,%s,%g,%g\n", trial->reports[AUTOMATIC].backend,
                trial->reports[AUTOMATIC].reason_name, trial->reports[DEVICE].backend,
                1e3 * predicted(trial, CPU), 1e3 * predicted(trial, DEVICE));
    }
    close_file(file, options.csv);
}

static void print_summary(const struct trial *trials) {
    int near = 0, offloaded = 0;
    double worst = 0;
    printf("%-58s %9s %9s %9s %6s  %s\n", "calls that missed, in ms", "auto", options.backends[CPU],
           options.backends[DEVICE], "ratio", "reason");
    for (const struct trial *trial = trials; trial < trials + options.count; trial++) {
        double ratio = least(trial, AUTOMATIC) / fmin(least(trial, CPU), least(trial, DEVICE));
        near += ratio <= NEAR_RATIO;
        offloaded += !ran_on_cpu(trial, AUTOMATIC);
        worst = fmax(worst, least(trial, AUTOMATIC) / least(trial, CPU));
        char label[CASE_TEXT_SIZE];
        case_format(&trial->item, label);
        if (ratio > NEAR_RATIO)
            printf("%-58s %9.4f %9.4f %9.4f %6.2f  %s\n", label, 1e3 * least(trial, AUTOMATIC),
                   1e3 * least(trial, CPU), 1e3 * least(trial, DEVICE), ratio,
                   trial->reports[AUTOMATIC].reason_name);
    }
    double share = near / (double)options.count;
    printf("%" PRId64 " calls from seed %" PRId64 " at %d CPU threads; %d offloaded\n",
           options.count, options.seed, cpu_threads(), offloaded);
    printf("within 10%% of the better back end: %.1f%%; target %.0f%%: %s\n", 100 * share,
           100 * NEAR_SHARE, verdict(share >= NEAR_SHARE));
    printf("worst time against OpenBLAS: %.2f; target %.2f: %s\n", worst, WORST_RATIO,
           verdict(worst <= WORST_RATIO));
}

int main(int count, char **arguments) {
    parse_arguments(&(struct argp){OPTIONS, parse_option, .doc = HELP}, count, arguments, NULL);
    FILE *csv = options.csv ? create_file(options.csv) : NULL;
    struct trial *trials = reallocate(NULL, options.count * sizeof *trials);
    uint64_t counter = (uint64_t)options.seed << 32;
    for (int64_t i = 0; i < options.count; i++)
        trials[i] = (struct trial){.item = random_case(&counter)};
    static struct problem problem;
    start_device(&problem);
    for (enum way way = CPU; way <= DEVICE; way++) {
        wait_for_quiet();
        for (int64_t i = 0; i < options.count; i++) {
            progress_show((double)i / (double)options.count, options.backends[way]);
            measure(&trials[i], &problem, way);
        }
    }
    progress_clear();
    print_summary(trials);
    if (csv)
        write_csv(csv, trials);
    free(trials);
    return EXIT_SUCCESS;
}
