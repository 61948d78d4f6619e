/* The calls that `blasmux check` makes. */
#ifndef CLI_CHECK_CASES_H
#define CLI_CHECK_CASES_H

#include "cli/workload/case.h"

struct check_case {
    struct workload_case item;
    enum entrance entrance;
};

/* Always the same, with the most telling first. The caller frees them. */
struct check_case *check_cases(bool is_quick, size_t *count);

#endif
