/* Writes results as a table for people. */
#include "cli/bench/results.h"

#include "platform/text.h"

#include <math.h>
#include <string.h>

enum { FIGURES_WIDTH = 25, RATIO_WIDTH = 8, PLACE_WIDTH = 22, SHORT_PLACE_WIDTH = 10 };

/* A column has one unit, so bytes are for tables without level 3. */
static bool counts_bytes(const struct results *results) {
    for (size_t i = 0; i < results->cases->count; i++)
        if (!is_told_in_bytes(&results->cases->items[i]))
            return false;
    return true;
}

/* One line of the table: a label, and a text for each contender. */
static void print_line(FILE *file, const struct results *results, const char *label,
                       char texts[][CASE_TEXT_SIZE]) {
    const struct contest *contest = results->contest;
    fprintf(file, "%-*s", case_list_width(results->cases), label);
    for (int i = 0; i < contest->contender_count; i++) {
        bool is_brief = strcmp(contest->names[i], "auto") != 0 &&
                        !strstr(contest->names[i], "nvblas") && !strchr(contest->names[i], ':');
        int width =
            FIGURES_WIDTH + (i ? RATIO_WIDTH : 0) + (is_brief ? SHORT_PLACE_WIDTH : PLACE_WIDTH);
        fprintf(file, " | %-*s", i + 1 < contest->contender_count ? width : 0, texts[i]);
    }
    fputc('\n', file);
}

static void begin(struct output *output, const struct results *results) {
    char names[MOST_CONTENDERS][CASE_TEXT_SIZE], headings[MOST_CONTENDERS][CASE_TEXT_SIZE];
    for (int i = 0; i < results->contest->contender_count; i++) {
        SET_TEXT(names[i], "%s", basename(results->contest->names[i]));
        SET_TEXT(headings[i], "%9s %5s %7s%s  ran on", "ms", "+-", rate_unit(counts_bytes(results)),
                 i ? "   ratio" : "");
    }
    print_line(output->file, results, "", names);
    print_line(output->file, results, "case", headings);
}

static void format_cell(const struct cell *cell, bool has_ratio, double rate, char *text) {
    if (cell->outcome != OUTCOME_OK) {
        snprintf(text, CASE_TEXT_SIZE, "%9s", outcome_name(cell->outcome));
        return;
    }
    char spread[16] = "", ratio[16] = "";
    if (cell->runs > 1)
        SET_TEXT(spread, "%.0f%%", spread_of(cell));
    if (has_ratio && !isnan(cell->ratio))
        SET_TEXT(ratio, "%.2fx", cell->ratio);
    snprintf(text, CASE_TEXT_SIZE, "%9.*f %5s %7.*f%*s%s%s", cell->median < 1e-3 ? 5 : 2,
             1e3 * cell->median, spread, rate < 100, rate, has_ratio ? RATIO_WIDTH : 0, ratio,
             *cell->place ? "  " : "", cell->place);
}

static void add_case(struct output *output, const struct results *results, size_t index) {
    const struct workload_case *item = &results->cases->items[index];
    char label[CASE_TEXT_SIZE], texts[MOST_CONTENDERS][CASE_TEXT_SIZE];
    case_format(item, label);
    for (int i = 0; i < results->contest->contender_count; i++) {
        const struct cell *cell = cell_at(results, index, i);
        format_cell(cell, i > 0, rate_of(item, cell->median, counts_bytes(results)), texts[i]);
    }
    print_line(output->file, results, label, texts);
}

static void end(struct output *output, const struct results *results) {
    const struct contest *contest = results->contest;
    for (int i = 1; i < contest->contender_count; i++) {
        const struct geometric_mean *mean = &results->ratios[i];
        if (mean->count)
            fprintf(output->file,
                    "%s is %.2f times as fast as %s (geometric mean of %d of %zu cases; from %.2f "
                    "to %.2f)\n",
                    contest->names[0], mean_value(mean), contest->names[i], mean->count,
                    results->cases->count, mean->least, mean->most);
    }
}

const struct format TABLE_FORMAT = {begin, add_case, end};
