/* gemm, with vectors along whichever of m, n and k suits the shape and the storage. */
#ifndef SMALL_GENERAL_H
#define SMALL_GENERAL_H

#include "product.h"

ALWAYS_INLINE void set_gemm(struct product *product, const blasmux_small_call *call,
                            struct left_factor left) {
    set_product(product, call, left, call->transa == 'C', op_of_b(call), call->k);
}

/* The columns of op(A) are contiguous, and `stride` apart. */
ALWAYS_INLINE void gemm_along_m(const blasmux_small_call *call, ptrdiff_t stride) {
    struct product product;
    set_gemm(&product, call, (struct left_factor){call->a, stride * PARTS});
    multiply(&product, DOWN, call->m, call->n);
}

/* Its rows are contiguous. The shorter they are, the more of them are gathered at a time. */
static NEVER_INLINE void gemm_along_gathered_m(const blasmux_small_call *call) {
    if (UNLIKELY(call->k > PANEL_DEPTH)) {
        cut_depth(call, gemm_along_gathered_m, PANEL_DEPTH, call->transb == 'N');
        return;
    }
    vector band[PANEL_DEPTH * BAND_PITCH];
    int pitch = BAND_PITCH * (call->k <= GROUP ? 8 : call->k <= PANEL_DEPTH / 2 ? 2 : 1);
    struct product product;
    set_gemm(&product, call, (struct left_factor){(real *)band, (ptrdiff_t)pitch * LANES});
    for (int row = 0; row < call->m; row += pitch * WIDTH) {
        int rows = at_most(call->m - row, pitch * WIDTH);
        gather(band, pitch, (const real *)call->a + row * call->lda * PARTS, call->lda * PARTS,
               rows, call->k);
        multiply(&product, DOWN, rows, call->n);
        product.output.first += (ptrdiff_t)pitch * LANES;
    }
}

/* B is transposed, so that op(B)' op(A)' has contiguous columns on its left. */
static NEVER_INLINE void gemm_along_n(const blasmux_small_call *call) {
    struct product product;
    set_product(&product, call, (struct left_factor){call->b, call->ldb}, false,
                as_right(call->a, call->lda, call->transa == 'N', false), call->k);
    if (call->ldc == 1)
        multiply(&product, DOWN, call->n, 1);
    else
        multiply(&product, TRANSPOSED, call->n, call->m);
}

/* The columns of op(B) are contiguous, as are the rows of op(A), which are `step` apart. */
static NEVER_INLINE void gemm_along_k(const blasmux_small_call *call, const void *rows,
                                      ptrdiff_t step) {
    struct product product;
    set_product(&product, call, (struct left_factor){rows, step}, false,
                as_right(call->b, call->ldb, false, false), call->k);
    multiply(&product, DOTS, call->m, call->n);
}

/* A is not transposed, and has at most DOT_ROWS rows. */
static NEVER_INLINE void gemm_along_gathered_k(const blasmux_small_call *call) {
    enum { PITCH = 32, DEEPEST = PITCH * WIDTH };
    if (UNLIKELY(call->k > DEEPEST)) {
        cut_depth(call, gemm_along_gathered_k, DEEPEST, call->transb == 'N');
        return;
    }
    vector rows[DOT_ROWS * PITCH];
    gather(rows, PITCH, call->a, call->lda, call->k, call->m);
    gemm_along_k(call, rows, DEEPEST);
}

/* The columns of op(A) may be contiguous although A is transposed, if it is a single line. */
ALWAYS_INLINE bool needs_gathering(const blasmux_small_call *call) {
    return call->transa != 'N' && call->m > 1 && call->lda > 1;
}

static NEVER_INLINE void gemm_of_transposed_a(const blasmux_small_call *call) {
    if (needs_gathering(call))
        gemm_along_gathered_m(call);
    else
        gemm_along_m(call, 1);
}

static NEVER_INLINE void gemm_of_plain_a(const blasmux_small_call *call) {
    gemm_along_m(call, call->lda);
}

/* Times, in quarters of a vector's multiply-add. Fitted to the choices that were best for 40,000
 * random shapes on Zen 5. */
enum {
    MULTIPLY_ADD = 4,
    GATHER_START = 120,
    GATHER_VECTOR = 10,
    TRANSPOSE_VECTOR = 11,
    TOTAL_ELEMENT = 11,
    GATHER_ROWS_START = 300
};

static NEVER_INLINE void gemm_in_best_form(const blasmux_small_call *call) {
    int m = call->m, n = call->n, k = call->k;
    bool has_rows = call->transa != 'N' || call->lda == 1;
    int along_m = vectors_for(m) * k * n * MULTIPLY_ADD;
    if (needs_gathering(call))
        along_m += GATHER_START + vectors_for(m) * k * GATHER_VECTOR;
    if (call->transb == 'N' || call->ldb == 1) {
        int along_k = m * n * (vectors_for(k) * MULTIPLY_ADD + TOTAL_ELEMENT);
        if (has_rows && along_k < along_m) {
            gemm_along_k(call, call->a, call->lda);
            return;
        }
        if (m <= DOT_ROWS && along_k + GATHER_ROWS_START < along_m) {
            gemm_along_gathered_k(call);
            return;
        }
    } else if (vectors_for(n) * m * (k * MULTIPLY_ADD + TRANSPOSE_VECTOR) < along_m) {
        gemm_along_n(call);
        return;
    }
    (call->transa == 'N' ? gemm_of_plain_a : gemm_of_transposed_a)(call);
}

/* Spares the commonest calls the comparison. */
ALWAYS_INLINE bool is_plainly_along_m(const blasmux_small_call *call) {
    return (call->m > DOT_ROWS || call->k <= DOT_ROWS) &&
           (call->transb == 'N' || call->n <= call->m);
}

static void gemm(const blasmux_small_call *call) {
    if (LIKELY(call->transa == 'N' && (!HAS_ALL_FORMS || is_plainly_along_m(call))))
        gemm_of_plain_a(call);
    else if (HAS_ALL_FORMS)
        gemm_in_best_form(call);
    else
        gemm_of_transposed_a(call);
}

#endif
