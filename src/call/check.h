/* What makes an argument valid. The generated checks apply these in the order of the arguments. */
#ifndef CALL_CHECK_H
#define CALL_CHECK_H

#include "call/shape.h"

struct bad_argument {
    int position; /* counted as CBLAS does, with the layout first; 0 if all are valid */
    const char *name;
};

struct bad_argument check_call(const blasmux_call *call);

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
    if (transpose == 'N')
        return true;
    if (has_trait(call, RANK_UPDATE) && blasmux_is_complex(call->precision))
        return transpose == (has_trait(call, HERMITIAN) ? 'C' : 'T');
    return is_transposed(transpose) || (transpose == 'R' && has_trait(call, MATRIX_COPY));
}

ALWAYS_INLINE int64_t least_stride(struct shape shape, char layout) {
    return MAX(layout == 'R' && shape.form == GENERAL ? shape.columns : shape.rows, 1);
}

#endif
