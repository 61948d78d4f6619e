/* Small level-3 calls through blasmux, against OpenBLAS called directly. */
#include "common.h"

#include "platform/system.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>

/* A batch is short enough that many escape every interrupt, and long enough to hide the clock. */
#define BATCH_SECONDS 8e-6

/* A case has lost if it is slower by both of these. */
#define TOLERATED_RATIO 1.05
#define TOLERATED_SECONDS 2e-9

enum { LARGEST_IN_MEAN = 16, LOSSES_LISTED = 10, LARGEST_OPERAND = 1 << 16 };

static const int SHAPES[][3] = {
    {2, 2, 2},    {3, 3, 3},    {4, 4, 4},    {5, 5, 5},    {6, 6, 6},    {8, 8, 8},
    {11, 11, 11}, {13, 13, 13}, {16, 16, 16}, {2, 16, 7},   {16, 2, 9},   {7, 12, 2},
    {3, 5, 16},   {14, 9, 4},   {10, 15, 12}, {1, 1, 1},    {1, 1, 16},   {1, 16, 8},
    {16, 1, 8},   {16, 16, 1},  {1, 1, 32},   {2, 2, 32},   {1, 32, 8},   {32, 1, 8},
    {32, 32, 1},  {17, 17, 17}, {20, 20, 20}, {24, 24, 24}, {28, 28, 28}, {32, 32, 32},
    {33, 33, 33}, {2, 2, 33},   {2, 100, 12}, {100, 2, 12}, {40, 40, 40}};

enum side { DIRECT, THROUGH, SIDES };

struct subject {
    struct workload_case item;
    int shape, repeats;
    double least[SIDES];
    bool is_taken;
};

struct options {
    int64_t rounds;
    const char *only;
    bool lists_all, is_row_major;
};

static void *libraries[SIDES];
static struct subject *subjects;
static size_t subject_count;

static void add_options(blasmux_call call, int shape, int option) {
    if (option == OPTION_LAYOUT) {
        subjects = reallocarray(subjects, subject_count + 1, sizeof *subjects);
        if (!subjects)
            err(EXIT_FAILURE, NULL);
        choose_strides(&call, 0);
        subjects[subject_count++] =
            (struct subject){{.call = call}, shape, 1, .least = {INFINITY, INFINITY}};
    } else if (!routine_of(&call)->options[option]) {
        add_options(call, shape, option + 1);
    } else {
        for (const char *letter = option_letters(&call, option); *letter; letter++) {
            *option_field(&call, option) = *letter;
            if (*letter != 'C' || blasmux_is_complex(call.precision))
                add_options(call, shape, option + 1);
        }
    }
}

/* Every other shape adds to its output, where the routine has a beta. */
static void add_shapes(blasmux_call call) {
    for (int shape = 0; shape < (int)COUNT_OF(SHAPES); shape++) {
        for (const char *letter = routine_of(&call)->sizes; *letter; letter++)
            *size_field(&call, *letter) = SHAPES[shape][*letter == 'm'   ? 0
                                                        : *letter == 'n' ? 1
                                                                         : 2];
        call.beta.re = routine_of(&call)->scalars[SCALAR_BETA] ? shape % 2 : 0;
        add_options(call, shape, 0);
    }
}

/* Checks blasmux's result once, on data of its own. */
static void check(struct subject *subject) {
    static struct problem problem;
    problem_prepare(&problem, &subject->item);
    time_call(&problem, find_routine(libraries[THROUGH], &subject->item.call));
    blasmux_call_report report;
    subject->is_taken = blasmux_last_call(&report) && strcmp(report.backend, "small") == 0;
    must_verify(&problem, "blasmux");
}

/* A is the identity if the call works in place, so that repeating it changes no magnitude. */
static struct invocation prepare_timing(const blasmux_call *call) {
    static _Alignas(64) char arrays[3][LARGEST_OPERAND * sizeof(blasmux_scalar) + 320];
    static struct problem scalars;
    scalars.item.call = *call;
    struct invocation invocation = invocation_of(&scalars, NULL);
    size_t size = blasmux_element_size(call->precision);
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
        struct shape shape = shape_of(call, operand);
        operand_in(&invocation.call, operand)->base = arrays[operand];
        for (int64_t i = 0; i < shape.rows * shape.columns; i++) {
            bool is_zero = is_in_place(call) && operand == OPERAND_A && i % (shape.rows + 1);
            store_scalar(call->precision, arrays[operand] + i * size, is_zero ? ZERO : ONE);
        }
    }
    return invocation;
}

static void measure_once(struct subject *subject) {
    const blasmux_call *call = &subject->item.call;
    struct invocation invocation = prepare_timing(call);
    blasmux_status (*invoke)(const struct invocation *) =
        routine_of(call)->invokers[call->precision][usual_entrance(call)];
    for (int turn = 0; turn < 3 * SIDES; turn++) {
        enum side side = turn % SIDES;
        invocation.function = find_routine(libraries[side], call);
        invoke(&invocation);
        double start = seconds_now();
        for (int i = 0; i < subject->repeats; i++)
            invoke(&invocation);
        double seconds = (seconds_now() - start) / subject->repeats;
        subject->least[side] = fmin(subject->least[side], seconds);
    }
    subject->repeats = 1 + (int)(BATCH_SECONDS / subject->least[DIRECT]);
}

static double speed_up(const struct subject *subject) {
    return subject->least[DIRECT] / subject->least[THROUGH];
}

static bool has_lost(const struct subject *subject) {
    return subject->least[THROUGH] > fmax(subject->least[DIRECT] * TOLERATED_RATIO,
                                          subject->least[DIRECT] + TOLERATED_SECONDS);
}

static bool is_in_mean(const struct subject *subject) {
    for (int i = 0; i < 3; i++)
        if (SHAPES[subject->shape][i] < 2 || SHAPES[subject->shape][i] > LARGEST_IN_MEAN)
            return false;
    return true;
}

static void print_subject(const struct subject *subject) {
    char label[CASE_TEXT_SIZE];
    case_format(&subject->item, label);
    printf("%8.1f %8.1f %6.2f  %-8s %s\n", 1e9 * subject->least[DIRECT],
           1e9 * subject->least[THROUGH], speed_up(subject),
           subject->is_taken ? "small" : "openblas", label);
}

/* Each routine counts alike in the total, however many options it has. */
static void print_means(void) {
    struct geometric_mean means[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT] = {{{0}}}, total = {0};
    for (const struct subject *next = subjects; next < subjects + subject_count; next++)
        if (is_in_mean(next))
            mean_add(&means[next->item.call.routine][next->item.call.precision], speed_up(next));
    for (int routine = BLASMUX_GEMM; routine <= BLASMUX_TRSM; routine++) {
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            const struct geometric_mean *mean = &means[routine][precision];
            if (mean->count == 0)
                continue;
            printf("%-7s %5.2f times OpenBLAS (%.2f to %.2f)\n", TRAITS[routine].names[precision],
                   mean_value(mean), mean->least, mean->most);
            mean_add(&total, mean_value(mean));
        }
    }
    printf("Sizes 2 to %d: %.2f times OpenBLAS as a geometric mean: %s\n", LARGEST_IN_MEAN,
           mean_value(&total), verdict(mean_value(&total) >= 2));
}

static int by_speed_up(const void *first, const void *second) {
    return (speed_up(first) > speed_up(second)) - (speed_up(first) < speed_up(second));
}

static void print_worst(bool lists_all) {
    qsort(subjects, subject_count, sizeof *subjects, by_speed_up);
    size_t losses = 0;
    printf("%8s %8s %6s  %-8s %s\n", "OpenBLAS", "blasmux", "ratio", "back end", "call, in ns");
    for (size_t i = 0; i < subject_count; i++) {
        losses += has_lost(&subjects[i]);
        if (lists_all || i < LOSSES_LISTED)
            print_subject(&subjects[i]);
    }
    printf("%zu of %zu cases at any size are more than 5%% and 2 ns slower: %s\n", losses,
           subject_count, verdict(losses == 0));
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct options *options = state->input;
    switch (key) {
    case 'a': options->lists_all = true; break;
    case 'o': options->only = text; break;
    case 'w': options->is_row_major = true; break;
    case 'r':
        if (!parse_integer(text, 2, INT_MAX, &options->rounds))
            argp_error(state, "--rounds takes a whole number from 2 on, not '%s'", text);
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void add_routines(const struct options *options) {
    for (int routine = BLASMUX_GEMM; routine <= BLASMUX_TRSM; routine++) {
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            const char *name = TRAITS[routine].names[precision];
            if (!name || !strcasestr(name, options->only))
                continue;
            blasmux_call call = usual_call(&ROUTINES[routine], precision);
            call.layout = options->is_row_major ? 'R' : 'C';
            if (find_routine(libraries[DIRECT], &call))
                add_shapes(call);
        }
    }
    if (subject_count == 0)
        errx(EXIT_FAILURE, "no level-3 routine of OpenBLAS has '%s' in its name", options->only);
}

int main(int count, char **arguments) {
    static const struct argp_option OPTIONS[] = {
        {"rounds", 'r', "COUNT", 0, "How often to visit each case (default: 10)", 0},
        {"only", 'o', "TEXT", 0, "Only the routines with this in their name", 0},
        {"row-major", 'w', NULL, 0, "Row-major CBLAS calls in place of Fortran ones", 0},
        {"all", 'a', NULL, 0, "List every case, not just the worst", 0},
        {0}};
    static const char HELP[] =
        "Time small level-3 calls with every option, through blasmux and straight into OpenBLAS: "
        "the least of many interleaved batches.\vExamples:\n  small\n"
        "  OPENBLAS_NUM_THREADS=1 small --only trsm --all";
    struct options options = {10, .only = ""};
    parse_arguments(&(struct argp){OPTIONS, parse_option, .doc = HELP}, count, arguments, &options);
    libraries[DIRECT] = must_open(OPENBLAS_LIBRARY);
    libraries[THROUGH] = RTLD_DEFAULT;
    add_routines(&options);
    for (size_t i = 0; i < subject_count; i++)
        check(&subjects[i]);
    /* An apparent loss is mostly noise, which only more samples remove. */
    for (int64_t round = 0; round < 4 * options.rounds; round++)
        for (size_t i = 0; i < subject_count; i++)
            if (round < options.rounds || has_lost(&subjects[i]))
                measure_once(&subjects[i]);
    print_means();
    print_worst(options.lists_all);
    return EXIT_SUCCESS;
}
