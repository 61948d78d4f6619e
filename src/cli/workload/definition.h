/* What each routine must compute, worked out in long double and without any BLAS. */
#ifndef CLI_WORKLOAD_DEFINITION_H
#define CLI_WORKLOAD_DEFINITION_H

#include "cli/workload/problem.h"

/* The error in an entry of an output, as a multiple of what is allowed. For a solve it is the
 * backward error, and for the making of a rotation that of the equations which define it. */
double excess_at(const struct problem *problem, enum operand output, struct entry entry);

/* How many terms go into one entry. */
int64_t term_count(const struct problem *problem);

#endif
