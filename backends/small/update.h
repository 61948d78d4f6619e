/* The routines that compute one triangle of a product, or of a sum of two. Their tiles are one
 * vector high, to follow the diagonal closely. */
#ifndef SMALL_UPDATE_H
#define SMALL_UPDATE_H

#include "general.h"
#include "panel.h"

struct update {
    struct term terms[2];
    struct output output;
    int depth;
    bool has_two_terms;
    vector panels[2][PANEL_DEPTH]; /* for left factors that are transposed */
};

typedef void update_function(const struct update *update, ptrdiff_t column, const mask *triangle,
                             mask last);

ALWAYS_INLINE void update_tile(const struct update *update, ptrdiff_t column, const mask *triangle,
                               mask last, int columns) {
    struct tile total, tile;
    start_tile(&total, 1, columns, last);
    const struct term *term = &update->terms[update->has_two_terms];
    do {
        start_tile(&tile, 1, columns, last);
        accumulate_from(&tile, term, term->left.first,
                        term->right.first + column * term->right.across, update->depth);
        apply_alpha(&tile, term);
        add_tile(&total, &tile);
    } while (term-- != update->terms);
    total.triangle = triangle;
    finish_tile(&total, &update->output, update->output.first + column * update->output.step, true);
}

#define DEFINE_UPDATE(form, m, n)                                                                  \
    static inline void update_##n(const struct update *update, ptrdiff_t column,                   \
                                  const mask *triangle, mask last) {                               \
        update_tile(update, column, triangle, last, n);                                            \
    }
#define LIST_UPDATE(form, m, n) IS_TILE(form, m, n) ? update_##n : NULL,

UP_TO_8(DEFINE_UPDATE, DOWN, 1)

static update_function *const UPDATES[] = {UP_TO_8(LIST_UPDATE, DOWN, 1)};

/* How much of `rest` to do next. The last two parts are made alike, since a sliver is slow. */
ALWAYS_INLINE int next_part(int rest, int most) {
    return rest >= 2 * most ? most : rest > most ? (rest + 1) >> 1 : rest;
}

/* The columns in which the rows from `row` on meet the triangle. */
ALWAYS_INLINE void update_rows(const struct update *update, bool is_upper, int row, int rows,
                               int order) {
    int column = is_upper ? row : 0, end = is_upper ? order : row + rows;
    do {
        int part = next_part(end - column, TILE_COLUMNS);
        int diagonal = -at_most(-at_most(column - row, WIDTH), TILE_COLUMNS);
        UPDATES[part - 1](update, column, triangle_masks(is_upper) + diagonal,
                          first_elements(rows));
        column += part;
    } while (column < end);
}

/* The right factors are set. The left ones are op(A), and op(B) for a second term. */
ALWAYS_INLINE void update_in_bands(struct update *update, const blasmux_small_call *call,
                                   int term_count) {
    int order = call->n;
    bool is_upper = call->uplo == 'U';
    /* A partial band goes where the triangle is narrowest. */
    int rows = is_upper ? at_most(order, WIDTH) : (int)((order - 1U) % WIDTH) + 1;
    for (int row = 0; rows > 0; row += rows, rows = at_most(order - row, WIDTH)) {
        UNROLLED
        for (int i = 0; i < term_count; i++) {
            const real *matrix = i == 0 ? call->a : call->b;
            ptrdiff_t step = (i == 0 ? call->lda : call->ldb) * PARTS;
            if (call->transa == 'N') {
                update->terms[i].left = (struct left_factor){matrix + (ptrdiff_t)row * PARTS, step};
            } else if (rows == 1) {
                update->terms[i].left = (struct left_factor){matrix + row * step, PARTS};
            } else {
                gather(update->panels[i], 1, matrix + row * step, step, rows, call->k);
                update->terms[i].left = (struct left_factor){(real *)update->panels[i], LANES};
            }
        }
        update_rows(update, is_upper, row, rows, order);
        update->output.first += (ptrdiff_t)rows * PARTS;
    }
}

ALWAYS_INLINE void start_update(struct update *update, const blasmux_small_call *call,
                                int term_count) {
    update->output = output_of(call);
    update->depth = call->k;
    update->has_two_terms = term_count == 2;
}

/* A few long real sums are quicker as a whole square, since gemm can lay its vectors along k. */
static NEVER_INLINE void gemmtr_from_square(const blasmux_small_call *call) {
    real square[DOT_ROWS * DOT_ROWS], *c = call->c, beta = (real)call->beta.re;
    blasmux_small_call whole = *call;
    whole.m = call->n;
    whole.beta = (blasmux_scalar){0, 0};
    whole.c = square;
    whole.ldc = DOT_ROWS;
    gemm(&whole);
    for (int j = 0; j < call->n; j++, c += call->ldc)
        for (int i = call->uplo == 'U' ? 0 : j; i < (call->uplo == 'U' ? j + 1 : call->n); i++)
            c[i] = square[i + j * DOT_ROWS] + (beta == 0 ? 0 : beta * c[i]);
}

static void gemmtr(const blasmux_small_call *call) {
    if (UNLIKELY(call->k > PANEL_DEPTH)) {
        if (HAS_ALL_FORMS && call->n <= DOT_ROWS)
            gemmtr_from_square(call);
        else
            cut_depth(call, gemmtr, PANEL_DEPTH, call->transb == 'N');
        return;
    }
    struct update update;
    start_update(&update, call, 1);
    set_term(&update.terms[0], call->alpha, call->transa == 'C', op_of_b(call));
    update_in_bands(&update, call, 1);
}

/* A triangle of A A', or of A B' + B A'. `self` is the kernel that is running. */
ALWAYS_INLINE void rank_update(const blasmux_small_call *call, blasmux_small_kernel *self,
                               bool is_hermitian, int term_count) {
    bool is_plain = call->transa == 'N';
    if (UNLIKELY(call->k > PANEL_DEPTH)) {
        cut_depth(call, self, PANEL_DEPTH, !is_plain);
        return;
    }
    struct update update;
    start_update(&update, call, term_count);
    set_term(&update.terms[term_count - 1], call->alpha, call->transa == 'C',
             as_right(call->a, call->lda, is_plain, is_plain && is_hermitian));
    if (term_count == 2) {
        set_term(&update.terms[0], call->alpha, call->transa == 'C',
                 as_right(call->b, call->ldb, is_plain, is_plain && is_hermitian));
        update.terms[1].alpha.im *= is_hermitian ? -1 : 1;
    }
    update_in_bands(&update, call, term_count);
    real *imaginary = (real *)call->c + 1;
    for (int j = call->n; is_hermitian && j > 0; j--, imaginary += update.output.step + PARTS)
        *imaginary = 0;
}

#endif
