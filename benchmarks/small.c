/* Small level-3 calls through blasmux, against OpenBLAS called directly. */
#include "duel.h"

#include "cli/workload/random.h"

#include <err.h>
#include <stdlib.h>

enum { LARGEST_IN_MEAN = 16, LARGEST_RANDOM = 200, LOSSES_LISTED = 10 };

enum group { OUTSIDE_MEAN, IN_MEAN };

/* --seed replaces them. */
static int64_t shapes[][3] = {{2, 2, 2},    {3, 3, 3},    {4, 4, 4},    {5, 5, 5},    {6, 6, 6},
                              {8, 8, 8},    {11, 11, 11}, {13, 13, 13}, {16, 16, 16}, {2, 16, 7},
                              {16, 2, 9},   {7, 12, 2},   {3, 5, 16},   {14, 9, 4},   {10, 15, 12},
                              {1, 1, 1},    {1, 1, 16},   {1, 16, 8},   {16, 1, 8},   {16, 16, 1},
                              {1, 1, 32},   {2, 2, 32},   {1, 32, 8},   {32, 1, 8},   {32, 32, 1},
                              {17, 17, 17}, {20, 20, 20}, {24, 24, 24}, {28, 28, 28}, {32, 32, 32},
                              {33, 33, 33}, {2, 2, 33},   {2, 100, 12}, {100, 2, 12}, {40, 40, 40}};

struct options {
    int64_t rounds, seed;
    const char *only;
    bool lists_all, is_row_major, is_control;
};

/* Half of them are within the sizes of the mean. */
static void draw_shapes(int64_t seed) {
    uint64_t counter = (uint64_t)seed << 32;
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
        for (int i = 0; i < 3; i++)
            shapes[shape][i] = shape < COUNT_OF(shapes) / 2
                                   ? 2 + random_below(&counter, LARGEST_IN_MEAN - 1)
                                   : random_size(&counter, LARGEST_RANDOM);
}

static enum group group_of(const int64_t sizes[3]) {
    for (int i = 0; i < 3; i++)
        if (sizes[i] < 2 || sizes[i] > LARGEST_IN_MEAN)
            return OUTSIDE_MEAN;
    return IN_MEAN;
}

/* Every other shape adds to its output, where the routine has a beta. */
static void add_shapes(struct duels *duels, blasmux_call call) {
    for (int shape = 0; shape < (int)COUNT_OF(shapes); shape++) {
        for (const char *letter = routine_of(&call)->sizes; *letter; letter++)
            *size_field(&call, *letter) = shapes[shape][*letter == 'm'   ? 0
                                                        : *letter == 'n' ? 1
                                                                         : 2];
        call.beta.re = routine_of(&call)->scalars[SCALAR_BETA] ? shape % 2 : 0;
        duels_add_options(duels, call, group_of(shapes[shape]));
    }
}

/* Each routine counts alike in the total, however many options it has. */
static void print_means(const struct duels *duels) {
    struct geometric_mean means[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT] = {{{0}}}, total = {0};
    for (const struct duel *next = duels->list; next < duels->list + duels->count; next++)
        if (next->group == IN_MEAN)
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

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct options *options = state->input;
    switch (key) {
    case 'a': options->lists_all = true; break;
    case 'c': options->is_control = true; break;
    case 'o': options->only = text; break;
    case 'w': options->is_row_major = true; break;
    case 'r': options->rounds = integer_argument(state, "--rounds", text, 2, 1000); break;
    case 's': options->seed = integer_argument(state, "--seed", text, 1, INT_MAX); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void add_routines(struct duels *duels, const struct options *options) {
    for (int routine = BLASMUX_GEMM; routine <= BLASMUX_TRSM; routine++) {
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            const char *name = TRAITS[routine].names[precision];
            if (!name || !strcasestr(name, options->only))
                continue;
            blasmux_call call = usual_call(&ROUTINES[routine], precision);
            call.layout = options->is_row_major ? 'R' : 'C';
            add_shapes(duels, call);
        }
    }
    if (duels->count == 0)
        errx(EXIT_FAILURE, "no level-3 routine of OpenBLAS has '%s' in its name", options->only);
}

int main(int count, char **arguments) {
    static const struct argp_option OPTIONS[] = {
        {"rounds", 'r', "COUNT", 0, "How often to visit each case (default: 10)", 0},
        {"only", 'o', "TEXT", 0, "Only the routines with this in their name", 0},
        {"row-major", 'w', NULL, 0, "Row-major CBLAS calls in place of Fortran ones", 0},
        {"seed", 's', "NUMBER", 0, "Random shapes in place of the fixed ones", 0},
        {"all", 'a', NULL, 0, "List every case, not just the worst", 0},
        {"control", 'c', NULL, 0, "Time OpenBLAS against itself, to show the noise", 0},
        {0}};
    static const char HELP[] =
        "Time small level-3 calls with every option, through blasmux and straight into OpenBLAS: "
        "the least of many interleaved batches.\vExamples:\n  small\n"
        "  OPENBLAS_NUM_THREADS=1 small --only trsm --all";
    struct options options = {10, .only = ""};
    parse_arguments(&(struct argp){OPTIONS, parse_option, .doc = HELP}, count, arguments, &options);
    if (options.seed)
        draw_shapes(options.seed);
    enum entrance entrance = options.is_row_major ? THROUGH_CBLAS : THROUGH_FORTRAN;
    void *core = open_built(CORE_LIBRARY), *openblas = must_open(OPENBLAS_LIBRARY);
    struct duels duels = {
        core, {openblas, options.is_control ? openblas : core}, .entrances = {entrance, entrance}};
    add_routines(&duels, &options);
    duels_run(&duels, options.rounds);
    print_means(&duels);
    duels_print_worst(&duels, options.lists_all ? duels.count : LOSSES_LISTED);
    printf("%zu of %zu cases at any size are more than 5%% and 2 ns slower: %s\n",
           duels_lost(&duels), duels.count, verdict(duels_lost(&duels) == 0));
    free(duels.list);
    return EXIT_SUCCESS;
}
