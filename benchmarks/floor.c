/* The least time that an offload of each case could take, and how near blasmux comes to it. */
#include "common.h"

#include "cli/workload/case_list.h"
#include "cli/workload/resident.h"
#include "platform/text.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In bytes a second, measured with pinned memory on PCIe 5 x16 and with eight threads of a Xeon. */
#define LINK_RATE 55e9
#define HOST_COPY_RATE 60e9
#define TARGET_RATIO 1.4

/* On the device, columns start on multiples of this many elements: kernels are fastest so, and an
 * offload is free to lay its operands out that way. */
enum { ALIGNMENT = 32, RUNS = 4 };

static const struct argp_option OPTIONS[] = {
    {"backend", 'b', "NAME", 0, "The back end (default: cublas)", 0},
    {"times", 't', "CSV", 0, "Compare the first contender of this output of blasmux bench", 0},
    {0}};

static const char HELP[] =
    "Print the floor of each case: the largest of the time to send its inputs and to fetch its "
    "output at 55 GB/s, to copy both on the host at 60 GB/s, and to compute with everything on the "
    "device. Only used triangles count, a shared operand counts once, and the old C is not sent.\v"
    "Example:\n"
    "  blasmux bench -f level3.txt --with cublas --csv times.csv\n"
    "  floor level3.txt --times times.csv";

struct options {
    struct case_list cases;
    const char *backend;
    FILE *times;
};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct options *options = state->input;
    switch (key) {
    case 'b': options->backend = text; break;
    case 't':
        options->times = fopen(text, "re");
        if (!options->times)
            err(EXIT_USAGE, "%s", text);
        break;
    case ARGP_KEY_ARG: cases_argument(state, text, &options->cases); break;
    case ARGP_KEY_NO_ARGS: argp_error(state, "name a file of cases"); break;
    case ARGP_KEY_END: require_memory(state, &options->cases, 1); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static struct workload_case as_offloaded(struct workload_case item) {
    blasmux_call *call = &item.call;
    if (call->routine == BLASMUX_GEMMTR)
        *call = gemm_around(call);
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
        struct storage storage = storage_of(call, operand);
        if (has_leading_dimension(call, operand))
            operand_in(call, operand)->stride = roundup(column_length(&storage), ALIGNMENT);
    }
    choose_strides(call, 0);
    return item;
}

/* The least time of a few checked calls. NaN if the device leaves the case to the CPU. */
static double device_seconds(struct resident *resident, const struct workload_case *item,
                             struct problem *problem) {
    struct workload_case measured = as_offloaded(*item);
    char error[BLASMUX_TEXT_SIZE];
    problem_prepare(problem, &measured);
    if (!resident_place(resident, problem, error))
        errx(EXIT_FAILURE, "%s", error);
    double least = INFINITY, seconds = 0;
    for (int run = 0; run < RUNS; run++) {
        if (!resident_time(resident, problem, &seconds, error))
            errx(EXIT_FAILURE, "%s", error);
        must_verify(problem, resident->entry.info.name);
        blasmux_call_report report;
        if (blasmux_last_call(&report) && report.reason != BLASMUX_REASON_RESIDENT)
            return NAN;
        least = fmin(least, seconds);
    }
    return item->call.routine == BLASMUX_GEMMTR ? least / 2 : least;
}

/* From the case's first row, which is the first contender's. NaN unless that was right. */
static double recorded_seconds(FILE *times, const char *label) {
    static const char RIGHT[] = ",ok,";
    char line[4 * BLASMUX_TEXT_SIZE];
    rewind(times);
    while (fgets(line, sizeof line, times))
        if (strncmp(line, label, strlen(label)) == 0 && line[strlen(label)] == ',')
            return strstr(line, RIGHT) ? strtod(strstr(line, RIGHT) + strlen(RIGHT), NULL) / 1e3
                                       : NAN;
    return NAN;
}

/* Returns the ratio of the recorded time to the floor, or NaN. */
static double report_case(const struct options *options, const struct workload_case *item,
                          double device) {
    const blasmux_call *call = &item->call;
    double up = 0, down = 0;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        enum access access = shape_of(call, operand).access;
        up += access == IN || access == INOUT ? case_used_bytes(item, operand) : 0;
        down += is_written(call, operand) ? case_used_bytes(item, operand) : 0;
    }
    double host = (up + down) / HOST_COPY_RATE;
    double least = fmax(fmax(up, down) / LINK_RATE, fmax(host, device));
    char label[CASE_TEXT_SIZE];
    case_format(item, label);
    printf("%-*s %8.3f %8.3f %8.3f %8.3f %8.3f", case_list_width(&options->cases), label,
           1e3 * up / LINK_RATE, 1e3 * down / LINK_RATE, 1e3 * host, 1e3 * device, 1e3 * least);
    double seconds = options->times ? recorded_seconds(options->times, label) : NAN;
    if (!isnan(seconds))
        printf(" %8.3f %6.2f", 1e3 * seconds, seconds / least);
    putchar('\n');
    fflush(stdout);
    return seconds / least;
}

int main(int count, char **arguments) {
    static struct options options = {.backend = "cublas"};
    parse_arguments(&(struct argp){OPTIONS, parse_option, "CASES...", .doc = HELP}, count,
                    arguments, &options);
    static struct resident resident;
    char error[BLASMUX_TEXT_SIZE];
    if (!resident_open(&resident, RTLD_DEFAULT, options.backend, error))
        errx(EXIT_FAILURE, "%s", error);
    printf("Milliseconds on %s\n%-*s %8s %8s %8s %8s %8s%s\n", resident.entry.info.name,
           case_list_width(&options.cases), "case", "up", "down", "host", "device", "floor",
           options.times ? "     time  ratio" : "");
    struct problem problem = {0};
    struct geometric_mean mean = {0};
    for (size_t i = 0; i < options.cases.count; i++) {
        const struct workload_case *item = &options.cases.items[i];
        double ratio = report_case(&options, item, device_seconds(&resident, item, &problem));
        if (!isnan(ratio))
            mean_add(&mean, ratio);
    }
    problem_free(&problem);
    resident_close(&resident);
    if (options.times)
        printf(
            "time / floor: %.2f (geometric mean of %d of %zu cases; worst %.2f); target %.1f: %s\n",
            mean_value(&mean), mean.count, options.cases.count, mean.most, TARGET_RATIO,
            verdict(mean_value(&mean) <= TARGET_RATIO &&
                    (size_t)mean.count == options.cases.count));
    return EXIT_SUCCESS;
}
