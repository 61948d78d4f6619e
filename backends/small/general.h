/* gemm, with vectors along whichever of m, n and k suits the shape and the storage. */
#ifndef SMALL_GENERAL_H
#define SMALL_GENERAL_H

#include "product.h"

ALWAYS_INLINE void set_gemm(struct product *product, const blasmux_small_call *call,
                            struct left_factor left) {
    set_product(product, call, left, call->transa == 'C', op_of_b(call), call->k);
}

/* The rows of op(A) are contiguous. The shorter they are, the more are gathered at a time. */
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

/* A load of C waits for the masked store that ends the column before. A shallow product has nothing
 * to do meanwhile, so its partial vectors get a pass of their own. That saved up to a quarter from
 * these sizes on. */
ALWAYS_INLINE bool would_wait(const blasmux_small_call *call) {
    enum { SHALLOW = 2, WIDE = 16, TALL = 2 * WIDTH };
    return !SMALL_COMPLEX && UNLIKELY(call->k <= SHALLOW) && call->n > WIDE && call->m > TALL &&
           call->m % WIDTH != 0 && !is_zero(call->beta);
}

/* The columns of op(A) are contiguous, and `stride` apart. The last `apart` rows go separately. */
ALWAYS_INLINE void gemm_without_copy(const blasmux_small_call *call, ptrdiff_t stride, int apart) {
    struct product product;
    set_gemm(&product, call, (struct left_factor){call->a, stride * PARTS});
    multiply(&product, DOWN, call->m - apart, call->n);
    if (apart)
        multiply_rows(&product, DOWN, call->m - apart, apart, call->n, 1);
}

static NEVER_INLINE void gemm_along_m(const blasmux_small_call *call) {
    if (needs_gathering(call))
        gemm_along_gathered_m(call);
    else
        gemm_without_copy(call, call->transa == 'N' ? call->lda : 1,
                          would_wait(call) ? call->m % WIDTH : 0);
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

ALWAYS_INLINE int time_along_m(const blasmux_small_call *call, bool gathers) {
    int vectors = vectors_for(call->m) * call->k;
    return vectors * call->n * MULTIPLY_ADD +
           (gathers ? GATHER_START + vectors * GATHER_VECTOR : 0);
}

ALWAYS_INLINE int time_along_n(const blasmux_small_call *call) {
    return vectors_for(call->n) * call->m * (call->k * MULTIPLY_ADD + TRANSPOSE_VECTOR);
}

ALWAYS_INLINE int time_along_k(const blasmux_small_call *call) {
    return call->m * call->n * (vectors_for(call->k) * MULTIPLY_ADD + TOTAL_ELEMENT);
}

static void gemm(const blasmux_small_call *call);

/* A single row of C without gaps is a column too, of the transposed product. That pays for more
 * than a tile, unless B would be gathered for the sake of very short sums. */
static NEVER_INLINE void gemm_as_column(const blasmux_small_call *call) {
    gemm(&(blasmux_small_call){.transa = call->transb == 'N' ? 'T' : 'N',
                               .transb = call->transa == 'N' ? 'T' : 'N',
                               .m = call->n,
                               .n = 1,
                               .k = call->k,
                               .alpha = call->alpha,
                               .beta = call->beta,
                               .a = call->b,
                               .b = (void *)call->a,
                               .c = call->c,
                               .lda = call->ldb,
                               .ldb = call->lda,
                               .ldc = call->n});
}

static NEVER_INLINE void gemm_in_best_form(const blasmux_small_call *call) {
    bool has_rows = call->transa != 'N' || call->lda == 1;
    bool has_columns = call->transb == 'N' || call->ldb == 1;
    int along_m = time_along_m(call, needs_gathering(call));
    if (call->ldc == 1 && call->n > TILE_COLUMNS && (!has_columns || call->k > WIDTH / 2))
        gemm_as_column(call);
    else if (!has_columns && time_along_n(call) < along_m)
        gemm_along_n(call);
    else if (has_columns && has_rows && time_along_k(call) < along_m)
        gemm_along_k(call, call->a, call->lda);
    else if (has_columns && call->m <= DOT_ROWS && time_along_k(call) + GATHER_ROWS_START < along_m)
        gemm_along_gathered_k(call);
    else
        gemm_along_m(call);
}

/* For an A that is not transposed. Spares the commonest calls most of the comparison. */
ALWAYS_INLINE bool is_plainly_along_m(const blasmux_small_call *call) {
    return (call->m > DOT_ROWS || call->k <= DOT_ROWS) &&
           (LIKELY(call->transb == 'N') || time_along_m(call, false) <= time_along_n(call));
}

static void gemm(const blasmux_small_call *call) {
    if (LIKELY(call->transa == 'N' && (!HAS_ALL_FORMS || is_plainly_along_m(call)) &&
               !would_wait(call)))
        gemm_without_copy(call, call->lda, 0);
    else if (HAS_ALL_FORMS)
        gemm_in_best_form(call);
    else
        gemm_along_m(call);
}

#endif
