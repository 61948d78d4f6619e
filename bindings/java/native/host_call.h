/* What the generated native methods are made of. */
#ifndef JAVA_HOST_CALL_H
#define JAVA_HOST_CALL_H

#include "collector.h"
#include "duration.h"
#include "exceptions.h"
#include "loan.h"

extern const JNINativeMethod HOST_METHODS[];
extern const int HOST_METHOD_COUNT;

/* The general road: checks a call and computes it, or leaves an exception pending. */
void run_call(const struct loans *loans, blasmux_call *call);

void return_complex(JNIEnv *env, jdoubleArray result, double _Complex value);

/* Whether an operand lies inside its array, and is small enough for the short cut. */
ALWAYS_INLINE bool is_brief_loan(const struct loan *loan, const blasmux_call *call,
                                 struct shape shape, int64_t stride) {
    int64_t extent = span_of(shape, stride, call->layout);
    return !is_batch(call) &&
           has_room(loan, in_java_elements(extent, java_elements_each(call, &shape))) &&
           shape.rows * shape.columns < (int64_t)MOST_PINNED_ELEMENTS;
}

#endif
