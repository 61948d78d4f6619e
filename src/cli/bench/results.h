/* What a benchmark has measured, and the forms in which it is written. */
#ifndef CLI_BENCH_RESULTS_H
#define CLI_BENCH_RESULTS_H

#include "cli/bench/contest.h"
#include "cli/json.h"
#include "cli/workload/case_list.h"

/* One case on one contender. Its figures are NaN unless the result was right. */
struct cell {
    enum outcome outcome;
    int runs;
    double median, least, lower_quartile, upper_quartile; /* seconds */
    double ratio; /* of its median to the first contender's */
    char place[BLASMUX_NAME_SIZE], note[BLASMUX_TEXT_SIZE];
};

struct results {
    const struct contest *contest;
    const struct case_list *cases;
    size_t done;        /* cases */
    struct cell *cells; /* case by case */
    struct geometric_mean ratios[MOST_CONTENDERS];
};

/* Takes each contender's reply to the next case. */
void results_add(struct results *results, const struct reply *replies);

const struct cell *cell_at(const struct results *results, size_t index, int contender);
const char *outcome_name(enum outcome outcome);

/* Half the distance between the quartiles, as a percentage of the median. */
double spread_of(const struct cell *cell);

/* Memory limits levels 1 and 2, so their speed is told in bytes and not in operations. */
bool is_told_in_bytes(const struct workload_case *item);
/* In GB/s or GFLOP/s. */
double rate_of(const struct workload_case *item, double seconds, bool in_bytes);
const char *rate_unit(bool in_bytes);

struct output {
    const struct format *format;
    const char *path;
    FILE *file;
    struct json json;
};

/* Each case goes out as soon as it is measured, so that a run that is cut short keeps what it has.
 * All three are optional. */
struct format {
    void (*begin)(struct output *output, const struct results *results);
    void (*add_case)(struct output *output, const struct results *results, size_t index);
    void (*end)(struct output *output, const struct results *results);
};

extern const struct format TABLE_FORMAT, CSV_FORMAT, JSON_FORMAT, CHART_FORMAT;

#endif
