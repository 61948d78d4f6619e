/* blasmux bench: its options, and its way through the cases. */
#include "cli/bench/report.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "platform/text.h"

#include <err.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPTION_CSV = 256, OPTION_TIMEOUT, MOST_SIZES = 256, MOST_OUTPUTS = 2 };

static const struct argp_option OPTIONS[] = {
    {"with", 'w', "LIST", 0,
     "Contenders, with commas: auto, a back end, nvblas, or any BLAS library's path or soname. "
     "Ratios are to the first (default: auto,openblas)",
     0},
    {"file", 'f', "FILE", 0, "Read cases from FILE: one to a line, comments after #", 0},
    {"sizes", 's', "LIST", 0,
     "Run each CASE at these sizes, which stand for n (default: 512,1024,2048)", 0},
    {"repeats", 'r', "COUNT", 0, "Timed calls for a cell, at most (default: 15)", 0},
    {"budget", 'b', "SECONDS", 0, "Stop repeating a cell after this long (default: 0.4)", 0},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0, "Give up on a silent contender (default: 600)", 0},
    {"csv", OPTION_CSV, "FILE", 0, "Write CSV as well; with -, print it in place of the table", 0},
    {0}};

static const char HELP[] =
    "Time level-3 routines on blasmux and on other BLAS libraries, checking every result.\v"
    "A CASE is a routine, its sizes in its own order (m n k for gemm, n k for syrk, m n for trsm; "
    "one stands for all) and any of:\n"
    "  side=L|R uplo=L|U trans=, transa=, transb=N|T|C diag=N|U\n"
    "  alpha=1 beta=0      complex ones as 0.5-2i\n"
    "  lda= ldb= ldc=      or pad=, which is added to each operand's rows\n"
    "  b=a                 pass the same array as A and as B\n\n"
    "Examples:\n"
    "  blasmux bench sgemm dgemm --sizes 2048,4096 --with auto,nvblas\n"
    "  blasmux bench dgemm n n 256 transb=T beta=1 --with cublas,openblas\n"
    "  blasmux bench ztrsm 3000 500 side=R pad=64 --with auto,libblis.so.4\n"
    "  blasmux bench --file cases.txt --csv results.csv";

struct bench {
    struct contest contest;
    struct results results;
    struct case_list cases;
    int64_t sizes[MOST_SIZES];
    int size_count;
    const char *csv;
    struct output {
        const struct format *format;
        FILE *file;
    } outputs[MOST_OUTPUTS];
    int output_count;
};

static void add_contenders(struct argp_state *state, struct contest *contest, char *list) {
    char error[BLASMUX_TEXT_SIZE];
    /* A path may have commas of its own. */
    const char *separators = strchr(list, '/') && access(list, F_OK) == 0 ? "" : ",";
    while (list)
        if (!contest_add(contest, trim(strsep(&list, separators)), error))
            argp_error(state, "%s", error);
}

static void add_sizes(struct argp_state *state, struct bench *bench, char *list) {
    while (list) {
        if (bench->size_count == MOST_SIZES)
            argp_error(state, "--sizes takes at most %d sizes", MOST_SIZES);
        bench->sizes[bench->size_count++] =
            integer_argument(state, "a size", strsep(&list, ","), 1, INT_MAX);
    }
}

/* A case with sizes of its own is the same at any --sizes, and runs once. */
static void add_case(struct argp_state *state, struct bench *bench, const char *text) {
    static const int64_t USUAL[] = {512, 1024, 2048};
    char error[BLASMUX_TEXT_SIZE];
    struct workload_case item;
    bool is_fixed = case_parse(text, 0, &item, error);
    const int64_t *sizes = bench->size_count ? bench->sizes : USUAL;
    int count = bench->size_count ? bench->size_count : (int)COUNT_OF(USUAL);
    if (is_fixed && bench->size_count)
        argp_error(state, "--sizes cannot change '%s': write n for the sizes that vary", text);
    for (int i = 0; i < (is_fixed ? 1 : count); i++)
        if (!case_list_add(&bench->cases, text, sizes[i], error))
            argp_error(state, "%s", error);
}

/* Each routine's name begins another case. */
static void add_cases(struct argp_state *state, struct bench *bench, char **words, int count) {
    char text[BLASMUX_TEXT_SIZE] = "";
    for (int i = 0; i < count; i++) {
        APPEND_TEXT(text, "%s%s", *text ? " " : "", words[i]);
        char next[ROUTINE_NAME_SIZE] = "";
        if (i + 1 < count)
            SET_TEXT(next, "%.*s", (int)strcspn(words[i + 1], " \t"), words[i + 1]);
        if (i + 1 == count || case_start(next, &(blasmux_call){0})) {
            add_case(state, bench, text);
            *text = '\0';
        }
    }
}

static void complete(struct argp_state *state, struct bench *bench) {
    if (bench->cases.count && bench->size_count && state->arg_num == 0)
        argp_error(state, "--sizes applies to cases on the command line, not to a file");
    if (bench->cases.count == 0)
        add_case(state, bench, "dgemm");
    if (bench->contest.contender_count == 0)
        add_contenders(state, &bench->contest, (char[]){"auto,openblas"});
    require_memory(state, &bench->cases, bench->contest.entrant_count);
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct bench *bench = state->input;
    struct contest *contest = &bench->contest;
    switch (key) {
    case 'w': add_contenders(state, contest, text); break;
    case 's': add_sizes(state, bench, text); break;
    case 'r':
        contest->repeats = (int)integer_argument(state, "--repeats", text, 1, MOST_RUNS);
        break;
    case 'b': contest->budget = seconds_argument(state, "--budget", text); break;
    case OPTION_TIMEOUT: contest->timeout = seconds_argument(state, "--timeout", text); break;
    case OPTION_CSV: bench->csv = text; break;
    case 'f': cases_argument(state, text, &bench->cases); break;
    case ARGP_KEY_ARGS:
        add_cases(state, bench, state->argv + state->next, state->argc - state->next);
        break;
    case ARGP_KEY_END: complete(state, bench); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void open_outputs(struct bench *bench) {
    bool prints_csv = bench->csv && strcmp(bench->csv, "-") == 0;
    bench->outputs[bench->output_count++] =
        (struct output){prints_csv ? &CSV_FORMAT : &TABLE_FORMAT, stdout};
    if (bench->csv && !prints_csv)
        bench->outputs[bench->output_count++] =
            (struct output){&CSV_FORMAT, create_file(bench->csv)};
    for (int i = 0; i < bench->output_count; i++)
        bench->outputs[i].format->begin(bench->outputs[i].file, &bench->results);
    fflush(NULL);
}

static void close_outputs(struct bench *bench) {
    for (const struct output *output = bench->outputs;
         output < bench->outputs + bench->output_count; output++) {
        if (output->format->end)
            output->format->end(output->file, &bench->results);
        if (output->file != stdout)
            close_file(output->file, bench->csv);
    }
}

/* Returns whether every contender that has the routine gave a right result. */
static bool report_case(struct bench *bench, size_t index) {
    const struct workload_case *item = &bench->cases.items[index];
    struct results *results = &bench->results;
    for (int i = 0; i < bench->output_count; i++)
        bench->outputs[i].format->add_case(bench->outputs[i].file, results, item);
    fflush(NULL);
    char label[CASE_TEXT_SIZE];
    case_format(item, label);
    bool is_sound = true;
    for (int i = 0; i < bench->contest.contender_count; i++) {
        const struct reply *cell = &results->cells[i];
        if (!isnan(ratio_of(results, i)))
            mean_add(&results->ratios[i], ratio_of(results, i));
        if (cell->outcome == OUTCOME_UNUSABLE && index == 0)
            warnx("cannot load %s: %s", bench->contest.names[i], cell->problem);
        else if (cell->outcome != OUTCOME_UNUSABLE && *cell->problem)
            warnx("%s on %s: %s", label, bench->contest.names[i], cell->problem);
        is_sound &= cell->outcome == OUTCOME_OK || cell->outcome == OUTCOME_ABSENT;
    }
    return is_sound;
}

int bench_command(int count, char **arguments) {
    static struct bench bench;
    bench.contest = (struct contest){.repeats = 15, .budget = 0.4, .timeout = 600};
    bench.results = (struct results){.contest = &bench.contest, .cases = &bench.cases};
    parse_arguments(&(struct argp){OPTIONS, parse_option, "[CASE...]", .doc = HELP}, count,
                    arguments, &bench);
    open_outputs(&bench);
    bool is_sound = true;
    for (size_t i = 0; i < bench.cases.count; i++) {
        char label[CASE_TEXT_SIZE];
        case_format(&bench.cases.items[i], label);
        progress_show((double)i / (double)bench.cases.count, label);
        contest_run(&bench.contest, &bench.cases.items[i], bench.results.cells);
        progress_clear();
        is_sound &= report_case(&bench, i);
    }
    close_outputs(&bench);
    fflush(stdout);
    contest_end(&bench.contest);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
