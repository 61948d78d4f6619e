/* Turns the words of bench's command line into cases. */
#include "cli/bench/sweep.h"

#include "platform/text.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static void add_range(struct argp_state *state, struct sweep *sweep, char *range) {
    int64_t from = integer_argument(state, "a size", strsep(&range, ":"), 1, INT_MAX), to = from;
    if (range)
        to = integer_argument(state, "the end of a sweep", strsep(&range, ":"), from, INT_MAX);
    double factor = range ? 1 : 2, step = 0;
    range = range ? trim(range) : NULL;
    if (range && tolower((unsigned char)*range) == 'x') {
        char *end = NULL;
        factor = strtod(range + 1, &end);
        if (*end || !(factor >= 1.01))
            argp_error(state, "a factor cannot be '%s': use one such as x1.5, from x1.01", range);
    } else if (range) {
        step = (double)integer_argument(state, "a step", range, 1, INT_MAX);
    }
    double size = (double)from;
    for (int64_t last = 0; round(size) <= (double)to;) {
        if (sweep->size_count == MOST_SIZES && llround(size) > last)
            argp_error(state, "--sizes takes at most %d sizes", MOST_SIZES);
        if (llround(size) > last)
            last = sweep->sizes[sweep->size_count++] = llround(size);
        size = size * factor + step;
    }
}

void sweep_add_sizes(struct argp_state *state, struct sweep *sweep, char *list) {
    while (list)
        add_range(state, sweep, strsep(&list, ","));
}

void sweep_add_precisions(struct argp_state *state, struct sweep *sweep, const char *letters) {
    static const char LETTERS[] = "sdcz";
    if (letters[strspn(letters, "sdczSDCZ, ")] || !letters[strspn(letters, ", ")])
        argp_error(state, "--precisions cannot be '%s': use some of the letters sdcz", letters);
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        if (strchr(letters, LETTERS[precision]) || strchr(letters, toupper(LETTERS[precision])))
            sweep->precisions |= 1U << precision;
}

/* A case with sizes of its own is the same at any --sizes, and runs once. */
static void add_sizes_of(struct argp_state *state, const struct sweep *sweep, const char *text,
                         struct case_list *cases) {
    static const struct sweep OF_VECTORS = {.sizes = {10000, 100000, 1000000}, .size_count = 3};
    static const struct sweep OF_MATRICES = {.sizes = {512, 1024, 2048}, .size_count = 3};
    static const struct sweep OF_BATCHES = {.sizes = {64, 128, 256}, .size_count = 3};
    char error[BLASMUX_TEXT_SIZE];
    struct workload_case item;
    bool is_fixed = case_parse(text, 0, &item, error);
    if (is_fixed && sweep->size_count && *routine_of(&item.call)->sizes)
        argp_error(state, "--sizes cannot change '%s': write n for the sizes that vary", text);
    if (!sweep->size_count)
        sweep = level_of(&item.call) == 1 ? &OF_VECTORS
                : is_batch(&item.call)    ? &OF_BATCHES
                                          : &OF_MATRICES;
    for (int i = 0; i < (is_fixed ? 1 : sweep->size_count); i++)
        if (!case_list_add(cases, text, is_fixed ? 0 : sweep->sizes[i], error))
            argp_error(state, "%s", error);
}

/* "gemm" or "level2". A level leaves out the routines that take scalars alone. */
static bool is_in_family(const struct routine *routine, const char *family) {
    char level[ROUTINE_NAME_SIZE];
    SET_TEXT(level, "level%d", TRAITS[routine->id].level);
    return strcasecmp(family, routine->stem) == 0 ||
           (strcasecmp(family, level) == 0 && *routine->sizes);
}

/* Returns what follows the first word. */
static const char *split_name(const char *text, char name[BLASMUX_NAME_SIZE]) {
    text += strspn(text, " \t");
    int length = (int)strcspn(text, " \t");
    snprintf(name, BLASMUX_NAME_SIZE, "%.*s", length, text);
    return text + length;
}

static bool is_family(const char *name) {
    for (int routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++)
        if (is_in_family(&ROUTINES[routine], name))
            return true;
    return false;
}

static void add_family(struct argp_state *state, const struct sweep *sweep, const char *text,
                       struct case_list *cases) {
    char family[BLASMUX_NAME_SIZE], member[BLASMUX_TEXT_SIZE];
    const char *rest = split_name(text, family);
    size_t count_before = cases->count;
    if (!is_family(family)) {
        add_sizes_of(state, sweep, text, cases);
        if (sweep->precisions)
            argp_error(state, "--precisions cannot change '%s': write %s", family,
                       routine_of(&cases->items[count_before].call)->stem);
    }
    for (int routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++) {
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            if (!is_in_family(&ROUTINES[routine], family) || !TRAITS[routine].names[precision] ||
                (sweep->precisions && !(sweep->precisions >> precision & 1)))
                continue;
            SET_TEXT(member, "%s%s", TRAITS[routine].names[precision], rest);
            add_sizes_of(state, sweep, member, cases);
        }
    }
    if (cases->count == count_before)
        argp_error(state, "there is no %s in those precisions", family);
}

void sweep_expand(struct argp_state *state, const struct sweep *sweep, char **words, int count,
                  struct case_list *cases) {
    char text[BLASMUX_TEXT_SIZE] = "";
    for (int i = 0; i < count; i++) {
        APPEND_TEXT(text, "%s%s", *text ? " " : "", words[i]);
        char next[BLASMUX_NAME_SIZE];
        split_name(i + 1 < count ? words[i + 1] : "", next);
        if (i + 1 == count || is_family(next) || case_start(next, &(blasmux_call){0})) {
            add_family(state, sweep, text, cases);
            *text = '\0';
        }
    }
}
