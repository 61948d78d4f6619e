/* A seeded call of any routine, on host arrays of small whole numbers. Nearly all arithmetic on
 * them is exact, so a stray read or write changes an element. Nothing here uses cmocka. */
#ifndef BUFFERS_SAMPLE_H
#define BUFFERS_SAMPLE_H

#include "forms.h"

struct sample {
    blasmux_call call;         /* each base is the start of an array */
    size_t bytes[PLACE_COUNT]; /* of each array; imatcopy has only a */
};

/* Draws the options, the scalars, sizes from `least` to `largest`, and then the spacing, for the
 * routine, precision and layout of `variant`. Increments are positive and alpha is not 0. */
blasmux_call draw_call(uint64_t *seed, const blasmux_call *variant, int least, int largest);

/* Draws offsets, padding and increments afresh, for a call whose sizes have been changed. */
void draw_spacing(uint64_t *seed, blasmux_call *call);

/* Makes each increment negative or not, and at level 1 sometimes 0. */
void draw_odd_increments(uint64_t *seed, blasmux_call *call);

/* Each array has `spare` elements after the last that is needed. */
struct sample sample_create(uint64_t *seed, const blasmux_call *call, int spare);
struct sample sample_copy(const struct sample *sample);
void sample_destroy(struct sample *sample);

/* A copy, after the plain BLAS has made the call on the CPU. A batch is a loop over gemm. */
struct sample sample_solved(const struct sample *sample);

/* Compares all the arrays, whole. If false, stderr has the call and the first wrong element. */
bool samples_agree(const struct sample *got, const struct sample *expected);

/* The address of an operand's first element. */
void *first_address(const blasmux_call *call, int place);

#endif
