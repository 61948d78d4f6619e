/* Times a problem through a symbol of a BLAS library, and sums up the times. */
#include "cli/workload/timing.h"

#include "platform/system.h"
#include "platform/text.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *find_name(void *library, const blasmux_call *call, const char *name,
                       enum entrance entrance) {
    char symbol[BLASMUX_NAME_SIZE];
    bool is_complex_function = has_operand(call, OPERAND_RESULT) &&
                               blasmux_is_complex(storage_of(call, OPERAND_RESULT).precision);
    if (entrance == THROUGH_FORTRAN || entrance == THROUGH_FORTRAN_64)
        SET_TEXT(symbol, "%s_", name);
    else if (entrance == THROUGH_BUFFERS)
        SET_TEXT(symbol, "blasmux_%s", name);
    else
        SET_TEXT(symbol, "cblas_%s%s", name, is_complex_function ? "_sub" : "");
    void *plain = dlsym(library, symbol);
    if (entrance != THROUGH_FORTRAN_64 && entrance != THROUGH_CBLAS_64)
        return plain;
    text_append(symbol, sizeof symbol, "64_");
    void *suffixed = dlsym(library, symbol);
    return suffixed ? suffixed : plain;
}

void *find_entrance(void *library, const blasmux_call *call, enum entrance entrance) {
    void *function = find_name(library, call, name_of(call), entrance);
    if (function || call->routine != BLASMUX_GEMMTR)
        return function;
    char older_name[ROUTINE_NAME_SIZE];
    SET_TEXT(older_name, "%cgemmt", *name_of(call));
    return find_name(library, call, older_name, entrance);
}

enum entrance usual_entrance(const blasmux_call *call) {
    return call->layout == 'R' ? THROUGH_CBLAS : THROUGH_FORTRAN;
}

void *find_routine(void *library, const blasmux_call *call) {
    return find_entrance(library, call, usual_entrance(call));
}

struct invocation invocation_of(const struct problem *problem, void *function) {
    struct invocation invocation = {function, .call = problem->item.call};
    blasmux_call *call = &invocation.call;
    store_scalar(call->precision, &invocation.alpha, call->alpha);
    store_scalar(call->precision, &invocation.beta, call->beta);
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        operand_in(call, operand)->base = problem_matrix(problem, operand)->elements;
    return invocation;
}

double time_entrance(struct problem *problem, void *function, enum entrance entrance) {
    const blasmux_call *call = &problem->item.call;
    struct invocation invocation = invocation_of(problem, function);
    blasmux_status (*invoke)(const struct invocation *) =
        routine_of(call)->invokers[call->precision][entrance];
    problem_restore(problem);
    problem->is_spent = true;
    double start = seconds_now();
    invoke(&invocation);
    return seconds_now() - start;
}

double time_call(struct problem *problem, void *function) {
    return time_entrance(problem, function, usual_entrance(&problem->item.call));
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
