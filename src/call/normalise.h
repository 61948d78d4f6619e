/* Brings a valid call into the one form that everything below the entry points expects. */
#ifndef CALL_NORMALISE_H
#define CALL_NORMALISE_H

#include "call/call.h"

#define SWAP(first, second)                                                                        \
    do {                                                                                           \
        __typeof__(first) swapped = (first);                                                       \
        (first) = (second);                                                                        \
        (second) = swapped;                                                                        \
    } while (0)

ALWAYS_INLINE char other_option(char option, char first, char second) {
    if (option == first)
        return second;
    return (char)(option == second ? first : option);
}

/* A row-major matrix is its own transpose in column-major order, so the whole equation is
 * transposed. Returns true where that leaves a level-2 matrix conjugated, which no routine takes:
 * the caller must then conjugate the vectors and scalars instead. */
ALWAYS_INLINE bool transpose_call(blasmux_call *call) {
    call->layout = 'C';
    call->side = other_option(call->side, 'L', 'R');
    call->uplo = other_option(call->uplo, 'U', 'L');
    if (TRAITS[call->routine].has_m)
        SWAP(call->m, call->n);
    SWAP(call->kl, call->ku);
    if (has_trait(call, SWAP_INPUTS) && level_of(call) == 2) {
        SWAP(call->x, call->y);
    } else if (has_trait(call, SWAP_INPUTS)) {
        SWAP(call->a, call->b);
        SWAP(call->batch.a, call->batch.b);
        SWAP(call->transa, call->transb);
    }
    if (call->routine == BLASMUX_GERC || call->routine == BLASMUX_HER2K)
        call->alpha = conjugate_of(call->alpha);

    bool is_conjugated = has_trait(call, HERMITIAN) || call->routine == BLASMUX_GERC;
    if (has_trait(call, FLIP_TRANSPOSE)) {
        is_conjugated = call->transa == 'C' && blasmux_is_complex(call->precision);
        char transposed = has_trait(call, HERMITIAN) ? 'C' : 'T';
        call->transa = (char)(call->transa == 'N' ? transposed : 'N');
    }
    return is_conjugated && level_of(call) == 2;
}

/* Returns what transpose_call does. */
ALWAYS_INLINE bool to_column_major(blasmux_call *call) {
    return call->layout == 'R' && transpose_call(call);
}

/* Conjugation does nothing to real data. */
ALWAYS_INLINE char plain_transpose(blasmux_precision precision, char transpose) {
    if (blasmux_is_complex(precision))
        return transpose;
    return (char)(transpose == 'C' ? 'T' : transpose == 'R' ? 'N' : transpose);
}

/* Does both of the above. */
ALWAYS_INLINE bool normalise(blasmux_call *call) {
    call->transa = plain_transpose(call->precision, call->transa);
    call->transb = plain_transpose(call->precision, call->transb);
    return to_column_major(call);
}

ALWAYS_INLINE bool is_empty(const blasmux_call *call) {
    const struct traits *traits = &TRAITS[call->routine];
    return UNLIKELY(traits->has_m && call->m <= 0) || UNLIKELY(traits->has_n && call->n <= 0) ||
           (is_batch(call) && call->batch.count <= 0) ||
           UNLIKELY(has_trait(call, POSITIVE_STEP) && call->x.stride <= 0);
}

/* Whether there is no product to compute, so that the inputs must not even be read. */
ALWAYS_INLINE bool is_trivial(const blasmux_call *call) {
    return is_empty(call) || UNLIKELY(has_trait(call, ALPHA_CANCELS) && is_zero(call->alpha)) ||
           UNLIKELY(level_of(call) == 3 && TRAITS[call->routine].has_k && call->k <= 0);
}

/* Whether a trivial call still has an output to scale or to clear. */
ALWAYS_INLINE bool scales_output(const blasmux_call *call) {
    if (is_empty(call))
        return false;
    return TRAITS[call->routine].has_beta ? !is_one(call->beta)
                                          : is_in_place(call) || has_trait(call, MATRIX_COPY);
}

/* That output, and what it is multiplied by. */
ALWAYS_INLINE enum operand scaled_operand(const blasmux_call *call) {
    if (level_of(call) == 3)
        return output_of(call);
    return has_trait(call, MATRIX_COPY) ? OPERAND_B : OPERAND_Y;
}

ALWAYS_INLINE blasmux_scalar scaling_factor(const blasmux_call *call) {
    return TRAITS[call->routine].has_beta ? by_parts(&call->beta) : ZERO;
}

#endif
