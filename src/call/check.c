/* Argument checks for the interfaces that can say more than a number. */
#include "call/check.h"

#include "call/normalise.h"
#include "report/message.h"

static const char *rule_for(const char *argument) {
    if (strncmp(argument, "ld", strlen("ld")) == 0)
        return "is below 1, or shorter than the matrix's stored rows or columns";
    if (strncmp(argument, "inc", strlen("inc")) == 0)
        return "is 0";
    if (strcmp(argument, "stridec") == 0)
        return "is negative, or makes the outputs overlap";
    bool is_size = strlen(argument) <= 2 || strstr(argument, "stride") || strstr(argument, "size");
    return is_size ? "is negative" : "is not one of the values that this routine takes";
}

blasmux_status require_valid(const blasmux_call *call) {
    struct bad_argument bad = check_call(call);
    if (!bad.position)
        return BLASMUX_OK;
    return fail(BLASMUX_INVALID_ARGUMENT, "%s: %s %s", name_of(call), bad.name, rule_for(bad.name));
}

int64_t extent_of(const blasmux_call *call, enum operand operand) {
    struct shape shape = shape_of(call, operand);
    if (shape.access == UNUSED || (is_empty(call) && operand != OPERAND_RESULT))
        return 0;
    __int128 extent = span_of(shape, operand_of(call, operand).stride, call->layout);
    if (is_batch(call) && extent > 0)
        extent += (__int128)(call->batch.count - 1) * batch_step(call, operand);
    return (int64_t)MIN(extent, INT64_MAX);
}

void shorten_unused_strides(blasmux_call *call) {
    int64_t *const steps[] = {&call->batch.a, &call->batch.b, &call->batch.c};
    for (enum operand index = 0; index < OPERAND_RESULT; index++) {
        struct shape shape = shape_of(call, index);
        if (shape.form == CONTIGUOUS)
            continue;
        bool is_absent = shape.rows == 0 || shape.columns == 0;
        if (is_absent || (shape.form == VECTOR ? shape.rows : shape.columns) == 1)
            operand_in(call, index)->stride = is_absent ? 1 : shape.rows;
        if (index <= OPERAND_C && (is_absent || call->batch.count == 1))
            *steps[index] = 0;
    }
}
