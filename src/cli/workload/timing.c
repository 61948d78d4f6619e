/* Times a problem through a Fortran BLAS symbol, and sums up the times. */
#include "cli/workload/timing.h"

#include "platform/system.h"
#include "platform/text.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each argument fills one word, and a function ignores words past its last. So this one type serves
 * every routine. The longest list is gemmtr's: 13 addresses and the lengths of 3 options. */
enum { MOST_WORDS = 16 };
typedef uintptr_t word;
typedef void fortran_routine(word, word, word, word, word, word, word, word, word, word, word, word,
                             word, word, word, word);

/* NVBLAS takes a double complex scalar as a cuDoubleComplex, which is aligned to its size. */
union scalar {
    _Alignas(sizeof(blasmux_scalar)) float single[2];
    blasmux_scalar wide;
};

struct arguments {
    word words[MOST_WORDS];
    int count;
    int integers[MOST_WORDS];
    union scalar scalars[MOST_WORDS];
};

static void add_address(struct arguments *arguments, const void *address) {
    arguments->words[arguments->count++] = (word)address;
}

static void add_integer(struct arguments *arguments, int64_t value) {
    arguments->integers[arguments->count] = (int)value;
    add_address(arguments, &arguments->integers[arguments->count]);
}

static void add_scalar(struct arguments *arguments, bool is_double, blasmux_scalar value) {
    arguments->scalars[arguments->count] =
        is_double ? (union scalar){.wide = value}
                  : (union scalar){.single = {(float)value.re, (float)value.im}};
    add_address(arguments, &arguments->scalars[arguments->count]);
}

static void gather(struct arguments *arguments, struct problem *problem) {
    blasmux_call *call = &problem->item.call;
    for (int option = 0; option < OPTION_COUNT; option++)
        if (option_value(call, option))
            add_address(arguments, option_field(call, option));
    int option_count = arguments->count;
    for (const char *letter = routine_of(call)->sizes; *letter; letter++)
        add_integer(arguments, size_value(call, *letter));
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        const struct matrix *matrix = problem_matrix(problem, operand);
        if (!matrix->shape.rows)
            continue;
        if (operand != OPERAND_B)
            add_scalar(arguments, blasmux_is_double(call->precision),
                       operand == OPERAND_A ? call->alpha : call->beta);
        add_address(arguments, matrix->elements);
        add_integer(arguments, matrix->shape.stride);
    }
    while (option_count-- > 0)
        arguments->words[arguments->count++] = 1;
}

void *find_routine(void *library, const blasmux_call *call) {
    char name[ROUTINE_NAME_SIZE];
    routine_name(call, name);
    APPEND_TEXT(name, "_");
    void *function = dlsym(library, name);
    if (function || call->routine != BLASMUX_GEMMTR)
        return function;
    name[1] = '\0';
    APPEND_TEXT(name, "gemmt_"); /* its older name */
    return dlsym(library, name);
}

double time_call(struct problem *problem, void *function) {
    struct arguments arguments = {0};
    gather(&arguments, problem);
    problem_restore(problem);
    problem->is_spent = true;
    const word *w = arguments.words;
    double start = seconds_now();
    ((fortran_routine *)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10],
                                  w[11], w[12], w[13], w[14], w[15]);
    return seconds_now() - start;
}

/* They are kept in rising order. */
void timings_add(struct timings *timings, double seconds) {
    if (timings->count == MOST_RUNS)
        return;
    int place = timings->count++;
    for (; place > 0 && timings->seconds[place - 1] > seconds; place--)
        timings->seconds[place] = timings->seconds[place - 1];
    timings->seconds[place] = seconds;
}

double timings_quantile(const struct timings *timings, double share) {
    if (timings->count == 0)
        return NAN;
    double place = share * (timings->count - 1);
    double below = timings->seconds[(int)floor(place)], above = timings->seconds[(int)ceil(place)];
    return below + (above - below) * (place - floor(place));
}

void mean_add(struct geometric_mean *mean, double ratio) {
    mean->least = mean->count ? fmin(mean->least, ratio) : ratio;
    mean->most = fmax(mean->most, ratio);
    mean->logarithms += log(ratio);
    mean->count++;
}

double mean_value(const struct geometric_mean *mean) {
    return mean->count ? exp(mean->logarithms / mean->count) : NAN;
}
