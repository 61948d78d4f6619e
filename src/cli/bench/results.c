/* Sums up the contenders' replies. */
#include "cli/bench/results.h"

#include "cli/workload/machine.h"
#include "platform/text.h"

#include <math.h>

static struct cell cell_of(const struct reply *reply) {
    static const struct timings NONE;
    const struct timings *timings = reply->outcome == OUTCOME_OK ? &reply->timings : &NONE;
    struct cell cell = {.outcome = reply->outcome,
                        .runs = timings->count,
                        .median = timings_quantile(timings, 0.5),
                        .least = timings_quantile(timings, 0),
                        .lower_quartile = timings_quantile(timings, 0.25),
                        .upper_quartile = timings_quantile(timings, 0.75)};
    SET_TEXT(cell.place, "%s", reply->place);
    SET_TEXT(cell.note, "%s", reply->problem);
    return cell;
}

void results_add(struct results *results, const struct reply *replies) {
    size_t count = (size_t)results->contest->contender_count;
    results->cells = reallocate(results->cells, (results->done + 1) * count * sizeof(struct cell));
    struct cell *cells = results->cells + results->done++ * count;
    for (size_t i = 0; i < count; i++) {
        cells[i] = cell_of(&replies[i]);
        cells[i].ratio = cells[i].median / cells[0].median;
        if (!isnan(cells[i].ratio))
            mean_add(&results->ratios[i], cells[i].ratio);
    }
}

const struct cell *cell_at(const struct results *results, size_t index, int contender) {
    return &results->cells[index * (size_t)results->contest->contender_count + (size_t)contender];
}

const char *outcome_name(enum outcome outcome) {
    static const char *const NAMES[] = {[OUTCOME_OK] = "ok",
                                        [OUTCOME_ABSENT] = "absent",
                                        [OUTCOME_WRONG] = "WRONG",
                                        [OUTCOME_FAILED] = "FAILED",
                                        [OUTCOME_UNUSABLE] = "UNUSABLE"};
    return NAMES[outcome];
}

double spread_of(const struct cell *cell) {
    return 50 * (cell->upper_quartile - cell->lower_quartile) / cell->median;
}

bool is_told_in_bytes(const struct workload_case *item) {
    return level_of(&item->call) < 3;
}

double rate_of(const struct workload_case *item, double seconds, bool in_bytes) {
    return (in_bytes ? case_traffic(item) : case_flops(item)) / seconds / 1e9;
}

const char *rate_unit(bool in_bytes) {
    return in_bytes ? "GB/s" : "GFLOP/s";
}
