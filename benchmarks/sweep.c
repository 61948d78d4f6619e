/* Every routine through every C interface on the CPU, on random shapes, against OpenBLAS. */
#include "duel.h"

#include "cli/workload/random.h"

#include <err.h>
#include <stdlib.h>
#include <strings.h>

#define OPENBLAS_64_LIBRARY "libopenblas64.so.0"

static const struct interface {
    const char *name, *file, *peer;
    enum entrance entrance, peer_entrance;
    char layout;
} INTERFACES[] = {
    {"fortran", CORE_LIBRARY, OPENBLAS_LIBRARY, THROUGH_FORTRAN, THROUGH_FORTRAN, 'C'},
    {"cblas", CORE_LIBRARY, OPENBLAS_LIBRARY, THROUGH_CBLAS, THROUGH_CBLAS, 'C'},
    {"row-major", CORE_LIBRARY, OPENBLAS_LIBRARY, THROUGH_CBLAS, THROUGH_CBLAS, 'R'},
    {"fortran64", CORE_LIBRARY, OPENBLAS_64_LIBRARY, THROUGH_FORTRAN_64, THROUGH_FORTRAN_64, 'C'},
    {"row-major64", CORE_LIBRARY, OPENBLAS_64_LIBRARY, THROUGH_CBLAS_64, THROUGH_CBLAS_64, 'R'},
    {"libblas64", "lib/blasmux/libblas64.so.3", OPENBLAS_64_LIBRARY, THROUGH_FORTRAN_64,
     THROUGH_FORTRAN_64, 'C'},
    {"run", "lib/blasmux/run/libblasmux-run.so", OPENBLAS_LIBRARY, THROUGH_CBLAS, THROUGH_CBLAS,
     'R'},
    {"buffers", CORE_LIBRARY, OPENBLAS_LIBRARY, THROUGH_BUFFERS, THROUGH_CBLAS, 'C'},
};

/* The groups are the levels, and one for alpha = 0, where OpenBLAS may do needless work. */
static const char *const GROUPS[] = {"alpha 0", "level 1", "level 2", "level 3"};

struct options {
    int64_t seed, shapes, rounds, largest, listed;
    const char *only;
    const struct interface *interface;
};

/* Most calls are plain. The others have the arguments for which libraries take another path. */
static void vary(blasmux_call *call, uint64_t *counter) {
    static const int64_t INCREMENTS[] = {1, 1, 1, 1, 1, 2, 7, -1};
    const struct routine *routine = routine_of(call);
    /* OpenBLAS answers 0 at once to nrm2 with a negative increment. */
    bool goes_forward = has_trait(call, POSITIVE_STEP) || call->routine == BLASMUX_NRM2;
    for (enum operand operand = OPERAND_X; operand <= OPERAND_Y; operand++) {
        int64_t increment = INCREMENTS[random_below(counter, COUNT_OF(INCREMENTS))];
        if (routine->strides[operand])
            operand_in(call, operand)->stride = goes_forward ? llabs(increment) : increment;
    }
    if (call->routine == BLASMUX_ROT || call->routine == BLASMUX_ROTMG)
        return;
    if (routine->scalars[SCALAR_BETA])
        call->beta.re = (double)random_below(counter, 3) / 2;
    if (routine->scalars[SCALAR_ALPHA] && random_below(counter, 8) == 0)
        call->alpha = ZERO;
}

/* A vector may be as long as a matrix is large. */
static void add_shape(struct duels *duels, blasmux_call call, int64_t largest, uint64_t *counter) {
    const struct routine *routine = routine_of(&call);
    for (const char *letter = routine->sizes; *letter; letter++)
        *size_field(&call, *letter) =
            random_size(counter, level_of(&call) == 1 ? largest * largest : largest);
    /* OpenBLAS 0.3.21 overruns its own scratch on other shapes. */
    if (call.routine == BLASMUX_IMATCOPY)
        call.m = call.n;
    for (int count = 0; count < COUNT_KINDS; count++)
        if (routine->counts[count])
            *count_field(&call, count) =
                random_size(counter, MIN(call.n, call.m ? call.m : call.n));
    for (int option = 0; option < OPTION_LAYOUT; option++) {
        const char *letters = option_letters(&call, option);
        if (routine->options[option])
            *option_field(&call, option) = letters[random_below(counter, (int64_t)strlen(letters))];
    }
    vary(&call, counter);
    bool is_idle = routine->scalars[SCALAR_ALPHA] && is_zero(call.alpha);
    duels_add(duels, call, is_idle ? 0 : level_of(&call));
}

static void add_routines(struct duels *duels, char layout, const struct options *options) {
    uint64_t counter = (uint64_t)options->seed << 32;
    for (int routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++) {
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            const char *name = TRAITS[routine].names[precision];
            if (!name || !strcasestr(name, options->only))
                continue;
            blasmux_call call = usual_call(&ROUTINES[routine], precision);
            if (level_of(&call) > 1)
                call.layout = layout;
            for (int64_t i = 0; i < (*ROUTINES[routine].sizes ? options->shapes : 1); i++)
                add_shape(duels, call, options->largest, &counter);
        }
    }
}

static void print_means(const struct duels *duels, const char *name) {
    printf("%s: %zu of %zu calls are more than 5%% and 2 ns slower\n", name, duels_lost(duels),
           duels->count);
    for (int group = 0; group < (int)COUNT_OF(GROUPS); group++) {
        struct geometric_mean mean = {0};
        for (const struct duel *duel = duels->list; duel < duels->list + duels->count; duel++)
            if (duel->group == group)
                mean_add(&mean, speed_up(duel));
        if (mean.count)
            printf("  %s: %.2f times OpenBLAS (%.2f to %.2f)\n", GROUPS[group], mean_value(&mean),
                   mean.least, mean.most);
    }
}

static void sweep(const struct interface *interface, const struct options *options) {
    struct duels duels = {open_built(CORE_LIBRARY),
                          {must_open(interface->peer), open_built(interface->file)},
                          .entrances = {interface->peer_entrance, interface->entrance}};
    char error[BLASMUX_TEXT_SIZE];
    if (interface->entrance == THROUGH_BUFFERS &&
        !resident_open(&duels.resident, duels.core, "openblas", error))
        errx(EXIT_FAILURE, "%s", error);
    add_routines(&duels, interface->layout, options);
    duels_run(&duels, options->rounds);
    print_means(&duels, interface->name);
    if (options->listed)
        duels_print_worst(&duels, (size_t)options->listed);
    resident_close(&duels.resident);
    free(duels.list);
}

static const struct interface *interface_named(struct argp_state *state, const char *name) {
    for (size_t i = 0; i < COUNT_OF(INTERFACES); i++)
        if (strcasecmp(name, INTERFACES[i].name) == 0)
            return &INTERFACES[i];
    argp_error(state, "there is no interface '%s'", name);
    return NULL;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    enum { LARGEST_SIZE = 4096 };
    struct options *options = state->input;
    switch (key) {
    case 'i': options->interface = interface_named(state, text); break;
    case 'o': options->only = text; break;
    case 's': options->seed = integer_argument(state, "--seed", text, 0, INT_MAX); break;
    case 'n': options->shapes = integer_argument(state, "--shapes", text, 1, 1000); break;
    case 'r': options->rounds = integer_argument(state, "--rounds", text, 2, 1000); break;
    case 'w': options->listed = integer_argument(state, "--worst", text, 0, INT_MAX); break;
    case 'l': options->largest = integer_argument(state, "--largest", text, 1, LARGEST_SIZE); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

int main(int count, char **arguments) {
    static const struct argp_option OPTIONS[] = {
        {"interface", 'i', "NAME", 0,
         "Only fortran, cblas, row-major, fortran64, row-major64, libblas64, run or buffers", 0},
        {"only", 'o', "TEXT", 0, "Only the routines with this in their name", 0},
        {"largest", 'l', "SIZE", 0, "Of a matrix; vectors go up to its square (default: 64)", 0},
        {"shapes", 'n', "COUNT", 0, "For each routine (default: 20)", 0},
        {"seed", 's', "NUMBER", 0, "Chooses the shapes (default: 1)", 0},
        {"rounds", 'r', "COUNT", 0, "How often to visit each call (default: 5)", 0},
        {"worst", 'w', "COUNT", 0, "How many calls to list (default: 5)", 0},
        {0}};
    static const char HELP[] =
        "Time random calls of every routine through each interface of blasmux, and straight into "
        "OpenBLAS: the least of many interleaved batches.\vExamples:\n  sweep --largest 16\n"
        "  sweep --interface row-major --only gemv --largest 2000 --worst 20";
    struct options options = {1, 20, 5, 64, 5, .only = ""};
    parse_arguments(&(struct argp){OPTIONS, parse_option, .doc = HELP}, count, arguments, &options);
    /* The library of `blasmux run` takes the first BLAS that was loaded for the program's own. */
    must_open(OPENBLAS_LIBRARY);
    for (size_t i = 0; i < COUNT_OF(INTERFACES); i++)
        if (!options.interface || options.interface == &INTERFACES[i])
            sweep(&INTERFACES[i], &options);
    return EXIT_SUCCESS;
}
