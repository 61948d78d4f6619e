/* Writes results as a table for people, or as CSV. */
#include "cli/bench/report.h"

#include "platform/text.h"

#include <math.h>
#include <string.h>

enum { FIGURES_WIDTH = 25, RATIO_WIDTH = 8, PLACE_WIDTH = 21, SHORT_PLACE_WIDTH = 10 };

static const char *const OUTCOMES[] = {[OUTCOME_OK] = "ok",
                                       [OUTCOME_ABSENT] = "absent",
                                       [OUTCOME_WRONG] = "WRONG",
                                       [OUTCOME_FAILED] = "FAILED",
                                       [OUTCOME_UNUSABLE] = "UNUSABLE"};

static double median_of(const struct reply *cell) {
    return timings_quantile(&cell->timings, 0.5);
}

/* Half the distance between the quartiles, as a percentage of the median. */
static double spread_of(const struct reply *cell) {
    return 50 * (timings_quantile(&cell->timings, 0.75) - timings_quantile(&cell->timings, 0.25)) /
           median_of(cell);
}

double ratio_of(const struct results *results, int contender) {
    const struct reply *first = &results->cells[0], *cell = &results->cells[contender];
    return first->outcome == OUTCOME_OK && cell->outcome == OUTCOME_OK
               ? median_of(cell) / median_of(first)
               : NAN;
}

/* One line of the table: a label, and a text for each contender. */
static void print_line(FILE *file, const struct results *results, const char *label,
                       char texts[][CASE_TEXT_SIZE]) {
    const struct contest *contest = results->contest;
    fprintf(file, "%-*s", case_list_width(results->cases), label);
    for (int i = 0; i < contest->contender_count; i++) {
        bool is_brief =
            strcmp(contest->names[i], "auto") != 0 && !strstr(contest->names[i], "nvblas");
        int width =
            FIGURES_WIDTH + (i ? RATIO_WIDTH : 0) + (is_brief ? SHORT_PLACE_WIDTH : PLACE_WIDTH);
        fprintf(file, " | %-*s", i + 1 < contest->contender_count ? width : 0, texts[i]);
    }
    fputc('\n', file);
}

static void begin_table(FILE *file, const struct results *results) {
    char names[MOST_CONTENDERS][CASE_TEXT_SIZE], headings[MOST_CONTENDERS][CASE_TEXT_SIZE];
    for (int i = 0; i < results->contest->contender_count; i++) {
        SET_TEXT(names[i], "%s", basename(results->contest->names[i]));
        SET_TEXT(headings[i], "%9s %5s %7s%s  ran on", "ms", "+-", "GFLOP/s", i ? "   ratio" : "");
    }
    print_line(file, results, "", names);
    print_line(file, results, "case", headings);
}

static void format_cell(const struct results *results, int contender, double flops, char *text) {
    const struct reply *cell = &results->cells[contender];
    if (cell->outcome != OUTCOME_OK) {
        snprintf(text, CASE_TEXT_SIZE, "%9s", OUTCOMES[cell->outcome]);
        return;
    }
    char spread[16] = "", ratio[16] = "";
    if (cell->timings.count > 1)
        SET_TEXT(spread, "%.0f%%", spread_of(cell));
    if (contender && !isnan(ratio_of(results, contender)))
        SET_TEXT(ratio, "%.2fx", ratio_of(results, contender));
    double milliseconds = 1e3 * median_of(cell), rate = flops / milliseconds / 1e6;
    snprintf(text, CASE_TEXT_SIZE, "%9.*f %5s %7.*f%*s%s%s", milliseconds < 1 ? 5 : 2, milliseconds,
             spread, rate < 100, rate, contender ? RATIO_WIDTH : 0, ratio, *cell->place ? "  " : "",
             cell->place);
}

static void add_to_table(FILE *file, const struct results *results,
                         const struct workload_case *item) {
    char label[CASE_TEXT_SIZE], texts[MOST_CONTENDERS][CASE_TEXT_SIZE];
    case_format(item, label);
    for (int i = 0; i < results->contest->contender_count; i++)
        format_cell(results, i, case_flops(item), texts[i]);
    print_line(file, results, label, texts);
}

static void end_table(FILE *file, const struct results *results) {
    const struct contest *contest = results->contest;
    for (int i = 1; i < contest->contender_count; i++) {
        const struct geometric_mean *mean = &results->ratios[i];
        if (mean->count)
            fprintf(file,
                    "%s is %.2f times as fast as %s (geometric mean of %d of %zu cases; from %.2f "
                    "to %.2f)\n",
                    contest->names[0], mean_value(mean), contest->names[i], mean->count,
                    results->cases->count, mean->least, mean->most);
    }
}

const struct format TABLE_FORMAT = {begin_table, add_to_table, end_table};

/* An apostrophe keeps a spreadsheet from taking text for a formula. */
static void print_field(FILE *file, const char *text) {
    bool is_quoted = strpbrk(text, ",\"\r\n");
    fprintf(file, ",%s%s", is_quoted ? "\"" : "", strspn(text, "=+-@\t\r") ? "'" : "");
    for (; *text; text++)
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    fputs(is_quoted ? "\"" : "", file);
}

static void print_figure(FILE *file, double value) {
    fputc(',', file);
    if (!isnan(value))
        fprintf(file, "%.6g", value);
}

static void begin_csv(FILE *file, const struct results *results) {
    (void)results;
    fputs("case,contender,status,median_ms,least_ms,spread_percent,runs,gflops,ratio,ran_on,note\n",
          file);
}

static void add_to_csv(FILE *file, const struct results *results,
                       const struct workload_case *item) {
    char label[CASE_TEXT_SIZE];
    case_format(item, label);
    for (int i = 0; i < results->contest->contender_count; i++) {
        const struct reply *cell = &results->cells[i];
        fputs(label, file);
        print_field(file, results->contest->names[i]);
        print_field(file, OUTCOMES[cell->outcome]);
        print_figure(file, 1e3 * median_of(cell));
        print_figure(file, 1e3 * timings_quantile(&cell->timings, 0));
        print_figure(file, spread_of(cell));
        print_figure(file, cell->timings.count);
        print_figure(file, case_flops(item) / median_of(cell) / 1e9);
        print_figure(file, ratio_of(results, i));
        print_field(file, cell->place);
        print_field(file, cell->problem);
        fputc('\n', file);
    }
}

const struct format CSV_FORMAT = {begin_csv, add_to_csv, NULL};
