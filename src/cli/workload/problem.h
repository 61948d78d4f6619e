/* A case with its operands, in ordinary memory from malloc. Every element's first value follows
 * from its position, so restoring and checking need no second copy. */
#ifndef CLI_WORKLOAD_PROBLEM_H
#define CLI_WORKLOAD_PROBLEM_H

#include "cli/workload/case.h"

#include <complex.h>

/* Fills an output that the call must not read. It is finite, since a library that multiplies it by
 * beta = 0 is still worth timing. */
#define POISON 0x1p100

/* Starts as all zeros. */
struct problem {
    struct workload_case item;
    struct storage storages[OPERAND_COUNT];
    struct matrix {
        void *elements;
        size_t bytes;
        size_t room; /* kept from case to case, since fresh pages cost more than filling them */
        uint64_t first_counter;
        double scale;
        bool is_poisoned;
        double diagonal, diagonal_spread; /* its real parts lie about this value, unless it is 0 */
    } matrices[OPERAND_COUNT];
    bool is_spent; /* the outputs no longer have their first values */
    uint64_t checks_made;
};

void problem_prepare(struct problem *problem, const struct workload_case *item);
/* Gives the outputs their first values again, if they are spent. */
void problem_restore(struct problem *problem);
void problem_free(struct problem *problem);

/* The array passed for an operand, which for B may be A's. */
const struct matrix *problem_matrix(const struct problem *problem, enum operand operand);

/* Both take an entry of the stored matrix, which may be in its padding. */
double complex first_value(const struct problem *problem, enum operand operand,
                           struct entry stored);
double complex present_value(const struct problem *problem, enum operand operand,
                             struct entry stored);

/* Checks the outputs of a call: all of them for poison and NaN, and their entries, or a fresh
 * sample if they are many, against sums in long double. What the routine does not own must be as it
 * was. */
bool problem_verify(struct problem *problem, char error[BLASMUX_TEXT_SIZE]);

#endif
