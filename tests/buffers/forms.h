/* What each routine takes, written down apart from the library's own table. */
#ifndef BUFFERS_FORMS_H
#define BUFFERS_FORMS_H

#include "support/call.h"

enum place_in_call { AT_A, AT_B, AT_C, AT_X, AT_Y, AT_RESULT, PLACE_COUNT };

/* An operand in memory: `runs` of `run` elements, a stride apart. */
struct outline {
    bool exists, is_written, is_vector, has_stride;
    blasmux_precision precision; /* an index passes for a double */
    int64_t run, runs;
    const char *name;
};

blasmux_operand *operand_at(blasmux_call *call, int place);
struct outline outline_of(const blasmux_call *call, int place);

/* The distance between a batch's operands. Only for A, B and C. */
int64_t *step_at(blasmux_call *call, int place);

/* From an operand's first element to its last, over a whole batch. */
int64_t span_of(const blasmux_call *call, int place);

/* The letters are S side, U uplo, A transa, B transb, D diag, m, n, k, l for kl and ku, p alpha and
 * q beta, or P and Q if they are real. */
bool takes(const blasmux_call *call, char letter);

/* Steps through each routine in each precision of TEST_PRECISIONS, in both layouts if it has two,
 * starting from a call of zeros. Sets those three fields alone. */
bool next_variant(blasmux_call *call);

const char *routine_name(blasmux_routine routine);
void print_call(const blasmux_call *call);

#endif
