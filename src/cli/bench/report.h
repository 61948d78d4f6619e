/* The forms in which results are written. Each case goes out as soon as it is measured, so that a
 * run that is cut short keeps what it has. */
#ifndef CLI_BENCH_REPORT_H
#define CLI_BENCH_REPORT_H

#include "cli/bench/contest.h"
#include "cli/workload/case_list.h"

#include <stdio.h>

struct results {
    const struct contest *contest;
    const struct case_list *cases;
    struct reply cells[MOST_CONTENDERS]; /* of the latest case */
    struct geometric_mean ratios[MOST_CONTENDERS];
};

struct format {
    void (*begin)(FILE *file, const struct results *results);
    void (*add_case)(FILE *file, const struct results *results, const struct workload_case *item);
    void (*end)(FILE *file, const struct results *results); /* optional */
};

extern const struct format TABLE_FORMAT, CSV_FORMAT;

/* A contender's time over the first one's, in the latest case. NaN unless both were right. */
double ratio_of(const struct results *results, int contender);

#endif
