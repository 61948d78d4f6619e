/* Cuts a product into tiles. Each shape of tile has a function, which repeats it over a block. */
#ifndef SMALL_PRODUCT_H
#define SMALL_PRODUCT_H

#include "thin.h"

/* Which way the vectors lie. */
enum form {
    DOWN,       /* along the columns of L and of C */
    TRANSPOSED, /* likewise, but what is stored is the transpose of the product */
    DOTS,       /* along the rows of L and the columns of R; a tile's height is then in rows */
    FORM_COUNT
};

/* Only OpenBLAS's real AVX-512 kernels are quick enough on thin products to call for the others. */
enum { HAS_ALL_FORMS = SMALL_BYTES == 64 && !SMALL_COMPLEX };

/* Does the block whose operands start at the given places. The block is as high as the function's
 * tile, or any multiple of that if `repeats_down`. It is as wide as the tile, or wider if that is
 * the widest. */
typedef void tile_function(const struct product *product, const real *left, const real *right,
                           real *c, int rows, int columns);

static tile_function *const TILES[FORM_COUNT][4][8];

#define WIDEST(height) ((height) > 2 ? MOST_SUMS / 4 : (height) == 2 ? MOST_SUMS / 2 : TILE_COLUMNS)

ALWAYS_INLINE bool repeats_down(int height) {
    return height == TILE_VECTORS || (MOST_SUMS <= 8 && height == 2);
}

ALWAYS_INLINE int rows_per_height(enum form form) {
    return form == DOTS ? 1 : WIDTH;
}

ALWAYS_INLINE ptrdiff_t left_row_step(const struct product *product, enum form form) {
    return form == DOTS ? product->term.left.across : PARTS;
}

ALWAYS_INLINE ptrdiff_t output_row_step(const struct product *product, enum form form) {
    return form == TRANSPOSED ? product->output.step : PARTS;
}

struct shape {
    enum form form;
    int height, width;
};

ALWAYS_INLINE void finish_within(struct tile *tile, const struct output *output, real *c,
                                 int reach) {
    tile->reach = reach;
    finish_tile(tile, output, c, false);
}

ALWAYS_INLINE void multiply_tile(const struct product *product, const real *left, const real *right,
                                 real *c, int rows, mask last, struct shape shape) {
    struct tile tile;
    if (shape.form == DOTS) {
        compute_dots(&tile, product, left, right, shape.height, shape.width);
    } else {
        start_tile(&tile, shape.height, shape.width, last);
        accumulate_from(&tile, &product->term, left, right, product->depth);
    }
    apply_alpha(&tile, &product->term);
    if (shape.form == TRANSPOSED)
        finish_transposed(&tile, &product->output, c, rows);
    else if (HAS_ALL_FORMS && shape.form == DOWN && shape.height == 1)
        WITH_EDGE(rows, finish_within, &tile, &product->output, c);
    else
        finish_tile(&tile, &product->output, c, false);
}

ALWAYS_INLINE void multiply_down(const struct product *product, const real *left, const real *right,
                                 real *c, int rows, mask last, struct shape shape) {
    int each = shape.height * rows_per_height(shape.form);
    bool repeats = repeats_down(shape.height);
    do {
        multiply_tile(product, left, right, c, repeats ? at_most(rows, each) : rows,
                      repeats && rows > each ? ALL_LANES : last, shape);
        left += each * left_row_step(product, shape.form);
        c += each * output_row_step(product, shape.form);
    } while (repeats && (rows -= each) > 0);
}

ALWAYS_INLINE void multiply_block(const struct product *product, const real *left,
                                  const real *right, real *c, int rows, int columns,
                                  struct shape shape) {
    mask last = first_elements((rows - 1U) % WIDTH + 1);
    do {
        multiply_down(product, left, right, c, rows, last, shape);
        if (shape.width < WIDEST(shape.height))
            return;
        right += shape.width * product->term.right.across;
        c += shape.width * (shape.form == TRANSPOSED ? PARTS : product->output.step);
        columns = opaque_count(columns - shape.width);
    } while (columns >= shape.width);
    if (columns > 0)
        TILES[shape.form][shape.height - 1][columns - 1](product, left, right, c, rows, columns);
}

#define IS_TILE(form, m, n)                                                                        \
    (((form) == DOWN || HAS_ALL_FORMS) && (m) <= TILE_VECTORS && (n) <= WIDEST(m))
#define DEFINE_TILE(form, m, n)                                                                    \
    static inline void form##_##m##_##n(const struct product *product, const real *left,           \
                                        const real *right, real *c, int rows, int columns) {       \
        multiply_block(product, left, right, c, rows, columns, (struct shape){form, m, n});        \
    }
#define LIST_TILE(form, m, n) [form][(m)-1][(n)-1] = IS_TILE(form, m, n) ? form##_##m##_##n : NULL,
#define UP_TO_4(f, form, m) f(form, m, 1) f(form, m, 2) f(form, m, 3) f(form, m, 4)
#define UP_TO_8(f, form, m)                                                                        \
    UP_TO_4(f, form, m) f(form, m, 5) f(form, m, 6) f(form, m, 7) f(form, m, 8)
#define EACH_SHAPE(f, form)                                                                        \
    UP_TO_8(f, form, 1) UP_TO_8(f, form, 2) UP_TO_4(f, form, 3) UP_TO_4(f, form, 4)
#define EACH_TILE(f) EACH_SHAPE(f, DOWN) EACH_SHAPE(f, TRANSPOSED) EACH_SHAPE(f, DOTS)

EACH_TILE(DEFINE_TILE)

static tile_function *const TILES[FORM_COUNT][4][8] = {EACH_TILE(LIST_TILE)};

ALWAYS_INLINE void multiply_rows(const struct product *product, enum form form, ptrdiff_t row,
                                 int rows, int columns, int height) {
    TILES[form][height - 1][at_most(columns, WIDEST(height)) - 1](
        product, product->term.left.first + row * left_row_step(product, form),
        product->term.right.first, product->output.first + row * output_row_step(product, form),
        rows, columns);
}

ALWAYS_INLINE int height_of(int rows, enum form form) {
    return form == DOTS ? rows : vectors_for(rows);
}

ALWAYS_INLINE void multiply_tall(const struct product *product, enum form form, int rows,
                                 int columns) {
    int tallest = MOST_SUMS > 8 || columns <= WIDEST(TILE_VECTORS) ? TILE_VECTORS : 2;
    int height = height_of(rows, form), rest = height & (tallest - 1);
    int done = rest ? (height - rest) * rows_per_height(form) : rows;
    if (done > 0)
        multiply_rows(product, form, 0, done, columns, tallest);
    if (rest)
        multiply_rows(product, form, done, rows - done, columns, rest);
}

static NEVER_INLINE void multiply_tall_down(const struct product *product, int rows, int columns) {
    multiply_tall(product, DOWN, rows, columns);
}

ALWAYS_INLINE void multiply(const struct product *product, enum form form, int rows, int columns) {
    int unit = rows_per_height(form);
    if (LIKELY(rows <= unit))
        multiply_rows(product, form, 0, rows, columns, 1);
    else if (rows <= 2 * unit)
        multiply_rows(product, form, 0, rows, columns, 2);
    else if (MOST_SUMS > 8 && rows <= TILE_VECTORS * unit)
        multiply_rows(product, form, 0, rows, columns, height_of(rows, form));
    else if (form == DOWN)
        multiply_tall_down(product, rows, columns);
    else
        multiply_tall(product, form, rows, columns);
}

/* Has `kernel` do a call in parts that are no deeper than `deepest`. */
static NEVER_INLINE void cut_depth(const blasmux_small_call *call, blasmux_small_kernel *kernel,
                                   int deepest, bool b_has_columns_along_k) {
    blasmux_small_call part = *call;
    for (ptrdiff_t done = 0; done < call->k; done += deepest) {
        part.k = at_most(call->k - (int)done, deepest);
        part.a = (const real *)call->a + done * (call->transa == 'N' ? call->lda : 1) * PARTS;
        if (call->b)
            part.b = (real *)call->b + done * (b_has_columns_along_k ? 1 : call->ldb) * PARTS;
        kernel(&part);
        part.beta = (blasmux_scalar){1, 0};
    }
}

#endif
