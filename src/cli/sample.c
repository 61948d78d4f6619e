/* blasmux sample: one sgemm on every usable back end, checked against double precision. */
#include "cli/commands.h"

#include "cli/inspect.h"
#include "cli/progress.h"
#include "cli/workload/machine.h"
#include "cli/workload/timing.h"
#include "platform/text.h"

#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <err.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SAMPLE_CASE "sgemm alpha=0.3 beta=0.7"
#define BUDGET_SECONDS 0.5
/* The reference holds the operands again in double precision. */
enum { USUAL_SIZE = 1000, RUNS = 5, OPERAND_COPIES = 3 };

static const struct argp_option OPTIONS[] = {
    {"with", 'w', "LIST", 0, "Only these back ends, with commas", 0}, {0}};

static const char HELP[] =
    "Compute C = 0.3 A B + 0.7 C in single precision, on random N x N matrices (1000 unless "
    "given), "
    "on every usable back end. The error is relative to a result in double precision. Ends with "
    "PASSED and status 0, or FAILED and status 1.\v"
    "OpenCL on a CPU compiles for up to a minute, so it takes part only if --with or "
    "BLASMUX_BACKEND names it.\n\n"
    "Examples:\n  blasmux sample\n  blasmux sample 4096 --with clblast,openblas";

struct sample {
    struct case_list cases; /* just one */
    struct backend_choice choice;
    struct problem problem;
    double *reference;
};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct sample *sample = state->input;
    struct case_list *cases = &sample->cases;
    if (key == 'w') {
        while (text)
            choose_backend(state, &sample->choice, strsep(&text, ","));
        return 0;
    }
    if (key == ARGP_KEY_NO_ARGS || (key == ARGP_KEY_ARG && state->arg_num == 0)) {
        char error[BLASMUX_TEXT_SIZE];
        int64_t size = text ? integer_argument(state, "the size", text, 1, INT_MAX) : USUAL_SIZE;
        case_list_add(cases, SAMPLE_CASE, size, error);
        require_memory(state, cases, OPERAND_COPIES);
        return 0;
    }
    return ARGP_ERR_UNKNOWN;
}

static size_t square_size(const struct problem *problem) {
    return (size_t)problem->item.call.n * (size_t)problem->item.call.n;
}

static double *widened(const struct problem *problem, enum operand operand) {
    const float *elements = problem_matrix(problem, operand)->elements;
    double *wide = reallocate(NULL, square_size(problem) * sizeof *wide);
    for (size_t i = 0; i < square_size(problem); i++)
        wide[i] = elements[i];
    return wide;
}

static void use_backend(const char *name) {
    if (blasmux_set_thread_backend(name) != BLASMUX_OK)
        errx(EXIT_FAILURE, "%s", blasmux_error_message());
}

static void compute_reference(struct sample *sample, const char *cpu_backend) {
    const struct problem *problem = &sample->problem;
    const blasmux_call *call = &problem->item.call;
    double *a = widened(problem, OPERAND_A), *b = widened(problem, OPERAND_B);
    sample->reference = widened(problem, OPERAND_C);
    int n = (int)call->n;
    use_backend(cpu_backend);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, (float)call->alpha.re, a, n, b,
                n, (float)call->beta.re, sample->reference, n);
    free(a);
    free(b);
}

/* In the Frobenius norm. */
static double relative_error(const struct sample *sample) {
    const float *result = problem_matrix(&sample->problem, OPERAND_C)->elements;
    double difference = 0, whole = 0;
    for (size_t i = 0; i < square_size(&sample->problem); i++) {
        difference += pow(result[i] - sample->reference[i], 2);
        whole += pow(sample->reference[i], 2);
    }
    return sqrt(difference / whole);
}

/* The rounding errors of a sum of n random terms grow with the root of n. */
static double allowed_error(const struct sample *sample) {
    return FLT_EPSILON * (4 + sqrt((double)sample->problem.item.call.n) / 2);
}

/* Returns the median time, or NaN if a call ran anywhere but on the back end named. */
static double time_backend(struct sample *sample, const char *name, blasmux_call_report *report) {
    use_backend(name);
    wait_for_quiet();
    struct timings timings = {0};
    double spent = 0;
    for (int run = 0; run <= RUNS && spent < BUDGET_SECONDS; run++) {
        double seconds = time_call(&sample->problem, sgemm_);
        if (!blasmux_last_call(report) || strcmp(report->backend, name) != 0)
            return NAN;
        if (run > 0) { /* the first starts the device */
            timings_add(&timings, seconds);
            spent += seconds;
        }
    }
    return timings_quantile(&timings, 0.5);
}

/* A device that only lacks room is no failure of the sample, but one that breaks down is. */
static bool try_backend(struct sample *sample, const blasmux_backend_info *info) {
    blasmux_call_report report = {0};
    double seconds = time_backend(sample, info->name, &report), error = relative_error(sample);
    char fault[BLASMUX_TEXT_SIZE] = "the error is too large";
    bool is_right = error <= allowed_error(sample) && problem_verify(&sample->problem, fault);
    progress_clear();
    if (isnan(seconds))
        printf("%-10s fell back to %s: %s\n", info->name, report.backend, report.reason_text);
    else
        printf("%-10s %10.3f %10.1f %9.1e  %s\n", info->name, 1e3 * seconds,
               case_flops(&sample->problem.item) / seconds / 1e9, error,
               info->device >= 0 && !info->is_cpu ? info->devices[info->device].name : "CPU");
    if (!is_right)
        printf("%-10s gave a wrong result: %s\n", info->name, fault);
    return is_right && report.reason != BLASMUX_REASON_FAILED;
}

static bool is_named(const struct sample *sample, int backend) {
    char named[BLASMUX_NAME_SIZE];
    const char *variable = getenv("BLASMUX_BACKEND");
    SET_TEXT(named, "%s", variable ? variable : "");
    return sample->choice.is_named[backend] ||
           strcasecmp(trim(named), blasmux_backend_name(backend)) == 0;
}

/* CPU back ends go first, since one of them computes the reference. */
static bool try_backends(struct sample *sample, bool wants_cpu) {
    bool is_passed = true;
    for (int backend = 0; backend < blasmux_backend_count(); backend++) {
        const blasmux_backend_info *info = inspect_backend(backend);
        if (info->is_cpu != wants_cpu || (info->is_small && !is_named(sample, backend)))
            continue;
        if (info->usable && !sample->reference)
            compute_reference(sample, info->name);
        if (!is_chosen(&sample->choice, backend))
            continue;
        if (!info->usable) {
            printf("%-10s skipped: %s\n", info->name, info->problem);
            if (info->is_cpu)
                printf("%-10s remedy: %s\n", "", info->remedy);
            is_passed &= !sample->choice.has_names;
            continue;
        }
        if (has_cpu_device(info) && !is_named(sample, backend)) {
            printf("%-10s skipped: its device is a CPU, for which compiling takes up to a minute\n"
                   "%-10s to include it: blasmux sample --with %s\n",
                   info->name, "", info->name);
            continue;
        }
        fflush(stdout);
        progress_show((double)backend / blasmux_backend_count(), info->name);
        is_passed &= try_backend(sample, info);
    }
    return is_passed;
}

int sample_command(int count, char **arguments) {
    struct sample sample = {0};
    parse_arguments(&(struct argp){OPTIONS, parse_option, "[N]", .doc = HELP}, count, arguments,
                    &sample);
    problem_prepare(&sample.problem, sample.cases.items);
    char label[CASE_TEXT_SIZE];
    case_format(sample.cases.items, label);
    printf("%s\n%-10s %10s %10s %9s  %s\n", label, "back end", "ms", "GFLOP/s", "error", "device");
    bool is_passed = try_backends(&sample, true);
    is_passed = sample.reference && try_backends(&sample, false) && is_passed;
    if (!sample.reference)
        warnx("there is no usable CPU back end; 'blasmux info' says more");
    puts(is_passed ? "PASSED" : "FAILED");
    problem_free(&sample.problem);
    free(sample.reference);
    free(sample.cases.items);
    return is_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
