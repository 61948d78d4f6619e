/* blasmux bench: its options, and its way through the cases. */
#include "cli/bench/results.h"
#include "cli/bench/sweep.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "platform/text.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { AS_TABLE, AS_CSV, AS_JSON, AS_CHART, OUTPUT_COUNT };
enum { KEY_OUTPUT = 256, KEY_TIMEOUT = KEY_OUTPUT + OUTPUT_COUNT, KEY_RESIDENT, KEY_CBLAS };

static const struct argp_option OPTIONS[] = {
    {.doc = "What to time:"},
    {"with", 'w', "LIST", 0,
     "Contenders, with commas: auto or a back end, either of which may end in :resident; nvblas; "
     "or any BLAS library's path or soname. Ratios are to the first (default: auto,openblas)",
     0},
    {"file", 'f', "FILE", 0, "Read cases from FILE: one to a line, comments after #", 0},
    {"sizes", 's', "LIST", 0,
     "The values of n, with commas. FROM:TO doubles; FROM:TO:100 adds; FROM:TO:x1.5 multiplies", 0},
    {"precisions", 'p', "LETTERS", 0, "Which of s, d, c and z a family has (default: all)", 0},
    {"resident", KEY_RESIDENT, NULL, 0, "Keep the operands of all back ends on their devices", 0},
    {"cblas", KEY_CBLAS, NULL, 0, "Call CBLAS, not Fortran, in column-major cases too", 0},
    {.doc = "How long:"},
    {"repeats", 'r', "COUNT", 0, "Timed calls for a cell, at most (default: 15)", 0},
    {"budget", 'b', "SECONDS", 0, "Stop repeating a cell after this long (default: 0.4)", 0},
    {"timeout", KEY_TIMEOUT, "SECONDS", 0, "Give up on a silent contender (default: 600)", 0},
    {.doc = "Besides the table, or in its place if FILE is -:"},
    {"csv", KEY_OUTPUT + AS_CSV, "FILE", 0, "Write CSV", 0},
    {"json", KEY_OUTPUT + AS_JSON, "FILE", 0, "Write JSON", 0},
    {"svg", KEY_OUTPUT + AS_CHART, "FILE", 0, "Draw a chart", 0},
    {0}};

static const char HELP[] =
    "Time BLAS routines on blasmux and on other libraries, checking every result.\v"
    "A CASE is a routine (dgemm) or a family (gemm, level1, level2, level3), its sizes in its own "
    "order (m n k for gemm, n k for syrk, m n for gemv; one stands for all, and n or none is "
    "swept), and any of its other arguments by name:\n"
    "  side=L|R uplo=L|U trans=, transa=, transb=N|T|C diag=N|U\n"
    "  layout=C|R          R calls CBLAS in row-major order\n"
    "  alpha=1 beta=0      complex ones as 0.5-2i\n"
    "  lda= ldb= ldc=      or pad=, which is added to each\n"
    "  incx=1 incy=1 k=16 kl=16 ku=16 batch_size=16\n"
    "  b=a                 pass the same array as A and as B\n\n"
    "Examples:\n"
    "  blasmux bench gemm -p sd --sizes 256:8192 --with auto,nvblas --svg gemm.svg\n"
    "  blasmux bench dgemm n n 256 transb=T beta=1 --with cublas,cublas:resident\n"
    "  blasmux bench ztrsm 3000 500 side=R layout=R --with auto,libblis.so.4\n"
    "  blasmux bench level1 dgemv 4000 --resident --json -\n"
    "  blasmux bench --file cases.txt --csv results.csv";

struct bench {
    struct contest contest;
    struct results results;
    struct case_list cases;
    struct sweep sweep;
    bool is_resident, has_words;
    struct output outputs[OUTPUT_COUNT];
};

static void add_contenders(struct argp_state *state, struct contest *contest, char *list) {
    char error[BLASMUX_TEXT_SIZE];
    /* A path may have commas of its own. */
    const char *separators = strchr(list, '/') && access(list, F_OK) == 0 ? "" : ",";
    while (list)
        if (!contest_add(contest, trim(strsep(&list, separators)), error))
            argp_error(state, "%s", error);
}

static void choose_output(struct argp_state *state, struct bench *bench, int kind,
                          const char *path) {
    for (int other = AS_CSV; other < OUTPUT_COUNT; other++)
        if (other != kind && bench->outputs[other].path &&
            strcmp(bench->outputs[other].path, path) == 0)
            argp_error(state, "two formats cannot both go to '%s'", path);
    bench->outputs[kind].path = path;
}

static void complete(struct argp_state *state, struct bench *bench) {
    if (bench->cases.count && !bench->has_words &&
        (bench->sweep.size_count || bench->sweep.precisions))
        argp_error(state, "--sizes and --precisions apply to the command line, not to a file");
    if (bench->cases.count == 0)
        sweep_expand(state, &bench->sweep, (char *[]){bench->sweep.precisions ? "gemm" : "dgemm"},
                     1, &bench->cases);
    if (bench->contest.contender_count == 0)
        add_contenders(state, &bench->contest, (char[]){"auto,openblas"});
    if (bench->is_resident)
        contest_make_resident(&bench->contest);
    require_memory(state, &bench->cases, contest_copies(&bench->contest));
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct bench *bench = state->input;
    struct contest *contest = &bench->contest;
    switch (key) {
    case 'w': add_contenders(state, contest, text); break;
    case 's': sweep_add_sizes(state, &bench->sweep, text); break;
    case 'p': sweep_add_precisions(state, &bench->sweep, text); break;
    case 'r':
        contest->repeats = (int)integer_argument(state, "--repeats", text, 1, MOST_RUNS);
        break;
    case 'b': contest->budget = seconds_argument(state, "--budget", text); break;
    case KEY_TIMEOUT: contest->timeout = seconds_argument(state, "--timeout", text); break;
    case KEY_RESIDENT: bench->is_resident = true; break;
    case KEY_CBLAS: contest->prefers_cblas = true; break;
    case KEY_OUTPUT + AS_CSV:
    case KEY_OUTPUT + AS_JSON:
    case KEY_OUTPUT + AS_CHART: choose_output(state, bench, key - KEY_OUTPUT, text); break;
    case 'f': cases_argument(state, text, &bench->cases); break;
    case ARGP_KEY_ARGS:
        bench->has_words = true;
        sweep_expand(state, &bench->sweep, state->argv + state->next, state->argc - state->next,
                     &bench->cases);
        break;
    case ARGP_KEY_END: complete(state, bench); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void open_outputs(struct bench *bench) {
    struct output *outputs = bench->outputs;
    outputs[AS_TABLE].file = stdout;
    for (struct output *output = outputs + AS_CSV; output < outputs + OUTPUT_COUNT; output++) {
        if (output->path)
            output->file = strcmp(output->path, "-") == 0 ? stdout : create_file(output->path);
        if (output->file == stdout)
            outputs[AS_TABLE].file = NULL;
    }
    for (struct output *output = outputs; output < outputs + OUTPUT_COUNT; output++)
        if (output->file && output->format->begin)
            output->format->begin(output, &bench->results);
    fflush(NULL);
}

static void close_outputs(struct bench *bench) {
    for (struct output *output = bench->outputs; output < bench->outputs + OUTPUT_COUNT; output++) {
        if (output->file && output->format->end)
            output->format->end(output, &bench->results);
        if (output->file && output->file != stdout)
            close_file(output->file, output->path);
    }
}

/* Returns whether every contender that has the routine gave a right result. */
static bool report_case(struct bench *bench, size_t index, const char *label) {
    for (struct output *output = bench->outputs; output < bench->outputs + OUTPUT_COUNT; output++)
        if (output->file && output->format->add_case)
            output->format->add_case(output, &bench->results, index);
    fflush(NULL);
    bool is_sound = true;
    for (int i = 0; i < bench->contest.contender_count; i++) {
        const struct cell *cell = cell_at(&bench->results, index, i);
        if (cell->outcome == OUTCOME_UNUSABLE && index == 0)
            warnx("cannot load %s: %s", bench->contest.names[i], cell->note);
        else if (cell->outcome != OUTCOME_UNUSABLE && *cell->note)
            warnx("%s on %s: %s", label, bench->contest.names[i], cell->note);
        is_sound &= cell->outcome == OUTCOME_OK || cell->outcome == OUTCOME_ABSENT;
    }
    return is_sound;
}

int bench_command(int count, char **arguments) {
    static struct bench bench = {.contest = {.repeats = 15, .budget = 0.4, .timeout = 600},
                                 .results = {.contest = &bench.contest, .cases = &bench.cases},
                                 .outputs = {[AS_TABLE].format = &TABLE_FORMAT,
                                             [AS_CSV].format = &CSV_FORMAT,
                                             [AS_JSON].format = &JSON_FORMAT,
                                             [AS_CHART].format = &CHART_FORMAT}};
    parse_arguments(&(struct argp){OPTIONS, parse_option, "[CASE...]", .doc = HELP}, count,
                    arguments, &bench);
    open_outputs(&bench);
    bool is_sound = true;
    for (size_t i = 0; i < bench.cases.count; i++) {
        char label[CASE_TEXT_SIZE];
        case_format(&bench.cases.items[i], label);
        progress_show((double)i / (double)bench.cases.count, label);
        struct reply replies[MOST_CONTENDERS];
        contest_run(&bench.contest, &bench.cases.items[i], replies);
        results_add(&bench.results, replies);
        progress_clear();
        is_sound &= report_case(&bench, i, label);
    }
    close_outputs(&bench);
    fflush(stdout);
    contest_end(&bench.contest);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
