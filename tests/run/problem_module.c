/* A module that is linked to the reference BLAS, and checks its level-3 results. */
#include "support/problem.h"

__attribute__((visibility("default"))) bool solve_problem(uint64_t seed, blasmux_routine routine,
                                                          blasmux_precision precision) {
    return !routine_exists(routine, precision) ||
           problem_passes(problem_draw(seed, routine, precision, 21, 19, 17));
}
