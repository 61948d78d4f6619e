/* The level-3 routines. This file is compiled once for each precision and instruction set, which
 * SMALL_DOUBLE, SMALL_COMPLEX and SMALL_BYTES describe. */
#include "product.h"
#include "triangular.h"

ALWAYS_INLINE void multiply_in_bands(const blasmux_small_call *call, bool is_triangle) {
    vector panels[TILE_VECTORS][LARGEST_SIZE];
    int rows = is_triangle ? call->n : call->m;
    for (int row = 0; row < rows; row += BAND_ROWS) {
        struct band band;
        start_band(&band, call, row, rows, call->k);
        band.terms[0].left = left_of(&band, call->a, call->lda, call->transa, panels);
        band.terms[0].right = right_of(call);
        if (is_triangle)
            multiply_triangle(&band, call->uplo);
        else
            multiply_whole(&band);
    }
}

static NEVER_INLINE void gemm_in_bands(const blasmux_small_call *call) {
    multiply_in_bands(call, false);
}

/* The quickest products cannot afford to describe their band in memory. `columns` is 0 unless they
 * are a single tile. */
ALWAYS_INLINE void gemm_in_one_band(const blasmux_small_call *call, int columns) {
    struct band band;
    start_band(&band, call, 0, call->m, call->k);
    band.terms[0].left = as_left(call->a, call->lda, 0);
    band.terms[0].right = right_of(call);
    if (columns)
        multiply_tile(&band, 0, tile_of(&band, 1, columns), false);
    else
        multiply_band(&band, false);
}

static NEVER_INLINE void gemm_in_tiles(const blasmux_small_call *call) {
    if (!SMALL_COMPLEX && call->transa == 'N' && call->m <= BAND_ROWS)
        gemm_in_one_band(call, 0);
    else
        gemm_in_bands(call);
}

static void gemm(const blasmux_small_call *call) {
    switch (call->transa == 'N' && call->m <= WIDTH ? call->n : 0) {
    case 1: gemm_in_one_band(call, 1); break;
    case 2: gemm_in_one_band(call, 2); break;
    case 3: gemm_in_one_band(call, 3); break;
    case 4: gemm_in_one_band(call, 4); break;
    default: gemm_in_tiles(call);
    }
}

static void gemmtr(const blasmux_small_call *call) {
    multiply_in_bands(call, true);
}

static void symmetric_on_left(const blasmux_small_call *call, bool is_hermitian) {
    vector panels[TILE_VECTORS][LARGEST_SIZE];
    for (int row = 0; row < call->m; row += BAND_ROWS) {
        for (int v = 0; v < TILE_VECTORS && row + v * WIDTH < call->m; v++)
            gather_symmetric(panels[v], call, call->m, row + v * WIDTH, is_hermitian);
        struct band band;
        start_band(&band, call, row, call->m, call->m);
        band.terms[0].left = panels_as_left(panels[0]);
        band.terms[0].right = as_right(call->b, call->ldb, false, false);
        multiply_whole(&band);
    }
}

/* Rows of A serve as its columns, once transposed or conjugated. */
static void symmetric_on_right(const blasmux_small_call *call, bool is_hermitian) {
    vector panel[LARGEST_SIZE];
    for (int column = 0; column < call->n; column += WIDTH) {
        gather_symmetric(panel, call, call->n, column, is_hermitian);
        for (int row = 0; row < call->m; row += BAND_ROWS) {
            struct band band;
            start_band(&band, call, row, call->m, call->n);
            band.terms[0].left = as_left(call->b, call->ldb, row);
            band.terms[0].right = as_right(panel, WIDTH, true, is_hermitian);
            band.c += column * band.step;
            band.old = band.old ? band.c : NULL;
            band.end_column = at_most(call->n - column, WIDTH);
            multiply_whole(&band);
        }
    }
}

static void symm(const blasmux_small_call *call) {
    (call->side == 'L' ? symmetric_on_left : symmetric_on_right)(call, false);
}

static void hemm(const blasmux_small_call *call) {
    (call->side == 'L' ? symmetric_on_left : symmetric_on_right)(call, true);
}

/* A triangle of A A', or of A B' + B A'. */
ALWAYS_INLINE void update(const blasmux_small_call *call, bool is_hermitian, int term_count) {
    vector panels[2][TILE_VECTORS][LARGEST_SIZE];
    const void *const matrices[] = {call->a, call->b};
    const int64_t strides[] = {call->lda, call->ldb};
    bool is_plain = call->transa == 'N';
    for (int row = 0; row < call->n; row += BAND_ROWS) {
        struct band band;
        start_band(&band, call, row, call->n, call->k);
        band.term_count = term_count;
        band.terms[1].alpha = number_of(call->alpha);
        band.terms[1].alpha.im *= is_hermitian ? -1 : 1;
        UNROLLED
        for (int i = 0; i < term_count; i++) {
            int other = term_count - 1 - i;
            band.terms[i].left = left_of(&band, matrices[i], strides[i], call->transa, panels[i]);
            band.terms[i].right =
                as_right(matrices[other], strides[other], is_plain, is_plain && is_hermitian);
        }
        multiply_triangle(&band, call->uplo);
    }
    for (int j = 0; is_hermitian && j < call->n; j++)
        ((real *)call->c)[j * (call->ldc + 1) * PARTS + 1] = 0;
}

static void syrk(const blasmux_small_call *call) {
    update(call, false, 1);
}

static void herk(const blasmux_small_call *call) {
    update(call, true, 1);
}

static void syr2k(const blasmux_small_call *call) {
    update(call, false, 2);
}

static void her2k(const blasmux_small_call *call) {
    update(call, true, 2);
}

static void trmm(const blasmux_small_call *call) {
    apply_triangle(call, false);
}

static void trsm(const blasmux_small_call *call) {
    apply_triangle(call, true);
}

blasmux_small_kernel *SMALL_FINDER(blasmux_routine routine) {
    switch (routine) {
    case BLASMUX_GEMM: return gemm;
    case BLASMUX_GEMMTR: return gemmtr;
    case BLASMUX_SYMM: return symm;
    case BLASMUX_HEMM: return SMALL_COMPLEX ? hemm : NULL;
    case BLASMUX_SYRK: return syrk;
    case BLASMUX_HERK: return SMALL_COMPLEX ? herk : NULL;
    case BLASMUX_SYR2K: return syr2k;
    case BLASMUX_HER2K: return SMALL_COMPLEX ? her2k : NULL;
    case BLASMUX_TRMM: return trmm;
    case BLASMUX_TRSM: return trsm;
    default: return NULL;
    }
}
