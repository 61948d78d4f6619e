/* What makes an argument valid. The generated checks apply these in the order of the arguments. */
#ifndef CALL_CHECK_H
#define CALL_CHECK_H

#include "call/shape.h"

struct bad_argument {
    int position; /* counted as CBLAS does, with the layout first; 0 if all are valid */
    const char *name;
};

struct bad_argument check_call(const blasmux_call *call);

/* For interfaces that return a status: the same check, with a message that names the argument. */
blasmux_status require_valid(const blasmux_call *call);

/* How many elements of memory an operand of a valid call spans, in either layout and over a whole
 * batch; 0 if the call is empty. INT64_MAX stands for anything larger. */
int64_t extent_of(const blasmux_call *call, enum operand operand);

/* An operand of one column or one element may come with any stride at all, which no library should
 * see. For a column-major call that is not empty. */
void shorten_unused_strides(blasmux_call *call);

ALWAYS_INLINE bool is_layout(char layout) {
    return layout == 'C' || layout == 'R';
}

ALWAYS_INLINE bool is_side(char side) {
    return side == 'L' || side == 'R';
}

ALWAYS_INLINE bool is_uplo(char uplo) {
    return uplo == 'U' || uplo == 'L';
}

ALWAYS_INLINE bool is_diag(char diag) {
    return diag == 'N' || diag == 'U';
}

ALWAYS_INLINE bool is_transpose(const blasmux_call *call, char transpose) {
    if (LIKELY(transpose == 'N'))
        return true;
    if (has_trait(call, RANK_UPDATE) && blasmux_is_complex(call->precision))
        return transpose == (has_trait(call, HERMITIAN) ? 'C' : 'T');
    return is_transposed(transpose) || (transpose == 'R' && has_trait(call, MATRIX_COPY));
}

/* A batch's outputs may follow one another, or lie side by side within the leading dimension. */
ALWAYS_INLINE bool outputs_overlap(const blasmux_call *call) {
    __int128 run = call->layout == 'R' ? call->n : call->m;
    __int128 runs = call->layout == 'R' ? call->m : call->n, step = call->batch.c;
    return call->batch.count > 1 && run > 0 && runs > 0 &&
           step < (runs - 1) * call->c.stride + run &&
           (step < run || (call->batch.count - 1) * step + run > call->c.stride);
}

ALWAYS_INLINE int64_t least_stride(struct shape shape, char layout) {
    return MAX(layout == 'R' && shape.form == GENERAL ? shape.columns : shape.rows, 1);
}

/* The extent of one operand of a call that is not empty. */
ALWAYS_INLINE int64_t span_of(struct shape shape, int64_t stride, char layout) {
    __int128 run = shape.rows, runs = shape.columns, step = stride;
    if (shape.form == VECTOR) {
        runs = run;
        run = 1;
        step = step < 0 ? -step : step;
    } else if (layout == 'R' && shape.form == GENERAL) {
        run = shape.columns;
        runs = shape.rows;
    } else if (layout == 'R' && shape.form == BAND) {
        runs = shape.band_rows;
    }
    return run == 0 || runs == 0 ? 0 : (int64_t)MIN((runs - 1) * step + run, INT64_MAX);
}

#endif
