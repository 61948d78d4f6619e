/* A seeded level-3 problem that notices a wrong result, a stray read and a stray write.
 *
 * Inputs are read-only and hold NaN wherever they must not be read. The output holds NaN if it
 * must not be read, and a sentinel wherever it must not be written. Nothing here uses cmocka, so
 * it all works in any thread or child. */
#ifndef SUPPORT_PROBLEM_H
#define SUPPORT_PROBLEM_H

#include "support/call.h"
#include "support/matrix.h"

struct problem {
    /* Chosen by problem_draw, and free to change until problem_create. */
    struct blas_call call; /* apart from the arrays and their leading dimensions */
    uint64_t seed;
    int padding[3];  /* of A, B and C */
    bool shares_a_b; /* one array is passed as A and as B, where their shapes allow it */

    struct matrix a, b, output; /* trmm and trsm have no `b`: theirs is the output */
    struct matrix before;       /* the output as it was */
};

/* The level-3 routines are the values from one of these to the other. */
enum { FIRST_LEVEL_3 = BLASMUX_GEMM, LAST_LEVEL_3 = BLASMUX_TRSM };

/* Draws the interface, options, padding and scalars. Beta may be 0 or 1 and alpha may be 1, but
 * alpha is never 0 unless the caller makes it so. Sizes that the routine lacks are ignored. */
struct problem problem_draw(uint64_t seed, blasmux_routine routine, blasmux_precision precision,
                            int m, int n, int k);

/* Draws the routine and the precision too, and each size from 1 to `largest`. */
struct problem problem_draw_any(uint64_t seed, int largest);

void problem_create(struct problem *problem);
void problem_destroy(struct problem *problem);
void problem_run(const struct problem *problem);

/* Puts the output back, for another run. */
void problem_reset(const struct problem *problem);

/* Compares the output with a naive sum in long double. If false, stderr has the call and the first
 * wrong element. */
bool problem_is_right(const struct problem *problem);

/* Creates, runs, checks and destroys. */
bool problem_passes(struct problem problem);

/* ---- What the standard says about a level-3 routine ------------------------------------------ */

static inline bool works_in_place(const struct blas_call *call) {
    return call->routine == BLASMUX_TRMM || call->routine == BLASMUX_TRSM;
}

/* Whether A is square, with one triangle stored. */
static inline bool has_side(const struct blas_call *call) {
    return call->routine == BLASMUX_SYMM || call->routine == BLASMUX_HEMM || works_in_place(call);
}

static inline bool has_hermitian_output(const struct blas_call *call) {
    return call->routine == BLASMUX_HERK || call->routine == BLASMUX_HER2K;
}

static inline bool is_in_triangle(char uplo, int row, int column) {
    return uplo == 'U' ? row <= column : row >= column;
}

static inline bool owns_output(const struct blas_call *call, const struct place *place) {
    return !place->is_padding && (call->routine == BLASMUX_GEMM || has_side(call) ||
                                  is_in_triangle(call->uplo, place->row, place->column));
}

#endif
