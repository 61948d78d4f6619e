/* Describes C = alpha L R + beta C. */
#ifndef SMALL_TERM_H
#define SMALL_TERM_H

#include "tile.h"

/* The conjugate of L is had by conjugating R and the sums. */
struct term {
    struct left_factor left;
    struct right_factor right;
    struct number alpha;
    bool conjugates_sums, is_scaled;
};

struct product {
    struct term term;
    struct output output;
    int depth;
};

/* Sets all but the left factor. */
ALWAYS_INLINE void set_term(struct term *term, blasmux_scalar alpha, bool conjugates_left,
                            struct right_factor right) {
    term->alpha = number_of(alpha);
    term->conjugates_sums = SMALL_COMPLEX && conjugates_left;
    term->is_scaled = term->conjugates_sums || !is_one(alpha);
    term->right = right;
    term->right.is_conjugated ^= term->conjugates_sums;
}

ALWAYS_INLINE void set_product(struct product *product, const blasmux_small_call *call,
                               struct left_factor left, bool conjugates_left,
                               struct right_factor right, int depth) {
    set_term(&product->term, call->alpha, conjugates_left, right);
    product->term.left = left;
    product->output = output_of(call);
    product->depth = depth;
}

ALWAYS_INLINE struct right_factor op_of_b(const blasmux_small_call *call) {
    return as_right(call->b, call->ldb, call->transb != 'N', call->transb == 'C');
}

/* With the factors starting at the given places. */
ALWAYS_INLINE void accumulate_from(struct tile *tile, const struct term *term, const real *left,
                                   const real *right, int depth) {
    struct right_factor from_here = term->right;
    from_here.first = right;
    accumulate(tile, (struct left_factor){left, term->left.across}, from_here, depth);
}

ALWAYS_INLINE void apply_alpha(struct tile *tile, const struct term *term) {
    if (UNLIKELY(term->is_scaled))
        scale_tile(tile, term->alpha, term->conjugates_sums);
}

#endif
