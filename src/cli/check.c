/* blasmux check: every routine on every back end, held against its definition. */
#include "cli/commands.h"

#include "cli/bench/process.h"
#include "cli/check_cases.h"
#include "cli/inspect.h"
#include "cli/progress.h"
#include "platform/system.h"
#include "platform/text.h"

#include <math.h>
#include <stdlib.h>

/* A GPU that is silent for so long has hung. A CPU device may just be compiling. */
#define LONGEST_SILENCE_SECONDS 90.0
enum { MOST_FAULTS = 10, LINE_WIDTH = 88 };

static const struct argp_option OPTIONS[] = {
    {"time", 't', "SECONDS", 0, "Leave out what does not fit in this time (default: 60)", 0},
    {"quick", 'q', NULL, 0, "Small sizes only", 0},
    {0}};

static const char HELP[] =
    "Run every routine in every precision on each usable back end, or on those named, and check "
    "the results in extended precision. Ends with PASSED and status 0, or FAILED and status 1.\v"
    "OpenCL compiles each routine at its first use, which on a CPU takes seconds. What there was "
    "no time for is listed, and another run gets further, since compiled code is kept.\n\n"
    "Examples:\n  blasmux check\n  blasmux check clblast --time 600";

struct options {
    struct backend_choice choice;
    double seconds;
    bool is_quick;
};

struct trial {
    const blasmux_backend_info *info;
    struct process process;
    double deadline;
    int right, on_cpu, faults;
    char lacks_buffers[BLASMUX_TEXT_SIZE]; /* the cause, or "" */
    bool is_reached[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT];
};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct options *options = state->input;
    switch (key) {
    case 't': options->seconds = seconds_argument(state, "--time", text); break;
    case 'q': options->is_quick = true; break;
    case ARGP_KEY_ARG: choose_backend(state, &options->choice, text); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* Returns false if the time ran out first. */
static bool try_case(struct trial *trial, const struct check_case *next) {
    static const char *const WAYS[] = {"Fortran", "CBLAS", "buffers"};
    double left = trial->deadline - seconds_now();
    bool may_compile = has_cpu_device(trial->info);
    if (left <= 0)
        return false;
    struct reply reply;
    process_send(&trial->process, &(struct request){CHECK, next->item, .entrance = next->entrance});
    process_receive(&trial->process, may_compile ? left : LONGEST_SILENCE_SECONDS, &reply);
    if (reply.was_silent && may_compile)
        return false;
    trial->is_reached[next->item.call.routine][next->item.call.precision] = true;
    /* A plug-in need not serve buffers. Any other cause shows in the plain calls too. */
    if (reply.outcome == OUTCOME_UNUSABLE && next->entrance == THROUGH_BUFFERS) {
        SET_TEXT(trial->lacks_buffers, "%s", reply.problem);
        return true;
    }
    if (reply.outcome == OUTCOME_OK) {
        trial->right++;
        trial->on_cpu += (!trial->info->is_cpu || trial->info->is_small) &&
                         strcmp(reply.backend, trial->info->name) != 0;
        return true;
    }
    char label[CASE_TEXT_SIZE];
    case_format(&next->item, label);
    progress_clear();
    printf("%-10s %s, through %s: %s\n", trial->info->name, label, WAYS[next->entrance],
           reply.problem);
    trial->faults++;
    return true;
}

static void print_word(const char *word, int *column) {
    if (*column + strlen(word) >= LINE_WIDTH)
        *column = printf("\n%-10s", "") - 1;
    *column += printf(" %s", word);
}

/* A routine that is missing in all its precisions goes by its stem. */
static void list_unreached(const struct trial *trial) {
    int column = printf("%-10s not reached:", "");
    bool is_complete = true;
    for (int routine = BLASMUX_ROUTINE_COUNT - 1; routine >= 0; routine--) {
        const bool *is_reached = trial->is_reached[routine];
        if (!memchr(is_reached, true, PRECISION_COUNT)) {
            print_word(ROUTINES[routine].stem, &column);
            is_complete = false;
            continue;
        }
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            if (TRAITS[routine].names[precision] && !is_reached[precision]) {
                print_word(TRAITS[routine].names[precision], &column);
                is_complete = false;
            }
        }
    }
    puts(is_complete ? " only further options and sizes" : "");
}

struct verdict {
    bool has_failed, has_cpu;
    size_t left_out;
};

static void check_backend(const blasmux_backend_info *info, double seconds, bool is_quick,
                          struct verdict *verdict) {
    double start = seconds_now();
    struct trial trial = {info,
                          {.libraries = {own_library()}, .backend = info->name, .is_strict = true},
                          .deadline = start + seconds};
    size_t count = 0, done = 0;
    struct check_case *cases = check_cases(is_quick, &count);
    for (; done < count && trial.faults < MOST_FAULTS; done++) {
        char label[CASE_TEXT_SIZE];
        SET_TEXT(label, "%s: %s", info->name, name_of(&cases[done].item.call));
        progress_show(fmax((double)done / (double)count, (seconds_now() - start) / seconds), label);
        if (!try_case(&trial, &cases[done]))
            break;
    }
    free(cases);
    process_dismiss(&trial.process);
    process_wait(&trial.process);
    progress_clear();
    printf("%-10s %d calls right", info->name, trial.right);
    if (trial.on_cpu)
        printf(" (%d of them left to the CPU%s)", trial.on_cpu, info->is_small ? " library" : "");
    printf(", %d wrong, in %.1f s\n", trial.faults, seconds_now() - start);
    if (*trial.lacks_buffers)
        printf("%-10s left out the calls on buffers: %s\n", "", trial.lacks_buffers);
    if (done < count) {
        printf("%-10s left out %zu of %zu calls, %s\n", "", count - done, count,
               trial.faults == MOST_FAULTS ? "after so many faults" : "for lack of time");
        list_unreached(&trial);
    }
    verdict->has_failed |= trial.faults > 0;
    verdict->left_out += count - done;
}

/* A back end that is merely absent is no fault, unless it was named or nothing is left. */
static int count_usable(const struct backend_choice *choice, struct verdict *verdict) {
    int count = 0;
    for (int backend = 0; backend < blasmux_backend_count(); backend++) {
        const blasmux_backend_info *info = inspect_backend(backend);
        verdict->has_cpu |= info->is_cpu && info->usable;
        if (is_chosen(choice, backend) && !info->usable) {
            printf("%-10s skipped: %s\n", info->name, info->problem);
            verdict->has_failed |= choice->has_names;
        }
        count += is_chosen(choice, backend) && info->usable;
    }
    return count;
}

int check_command(int count, char **arguments) {
    struct options options = {.seconds = 60};
    parse_arguments(&(struct argp){OPTIONS, parse_option, "[BACKEND...]", .doc = HELP}, count,
                    arguments, &options);
    struct verdict verdict = {0};
    int waiting = count_usable(&options.choice, &verdict);
    double deadline = seconds_now() + options.seconds;
    /* Devices go last, and so get the time that the CPU has left. */
    for (int turn = 0; verdict.has_cpu && turn < 2; turn++) {
        for (int backend = 0; backend < blasmux_backend_count(); backend++) {
            const blasmux_backend_info *info = inspect_backend(backend);
            if (is_chosen(&options.choice, backend) && info->usable && info->is_cpu == (turn == 0))
                check_backend(info, (deadline - seconds_now()) / waiting--, options.is_quick,
                              &verdict);
            fflush(stdout);
        }
    }
    bool is_passed = verdict.has_cpu && !verdict.has_failed;
    if (is_passed && verdict.left_out)
        puts("PASSED, as far as it got; a longer --time gets further");
    else
        puts(is_passed ? "PASSED" : "FAILED");
    return is_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
