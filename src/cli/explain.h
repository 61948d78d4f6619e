/* Asks the library for its predictions of a case. */
#ifndef CLI_EXPLAIN_H
#define CLI_EXPLAIN_H

#include "cli/workload/case.h"

#include <math.h>
#include <string.h>

/* Only the routine, the precision and the sizes count. */
static inline blasmux_status explain_call(const blasmux_call *call,
                                          blasmux_explanation *explanation) {
    char name[ROUTINE_NAME_SIZE];
    routine_name(call, name);
    int64_t sizes[3];
    int count = 0;
    for (const char *letter = routine_of(call)->sizes; *letter; letter++)
        sizes[count++] = size_value(call, *letter);
    return blasmux_explain(name, sizes, count, explanation);
}

/* NaN if automatic selection cannot use that back end for the call. */
static inline double predicted_seconds(const blasmux_explanation *explanation,
                                       const char *backend) {
    for (int i = 0; i < explanation->count; i++) {
        const blasmux_prediction *prediction = &explanation->predictions[i];
        if (prediction->usable && strcmp(prediction->backend, backend) == 0)
            return prediction->seconds;
    }
    return NAN;
}

#endif
