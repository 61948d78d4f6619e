/* Writes results for programs: a record for each cell, with the same fields in CSV and in JSON. */
#include "cli/bench/results.h"

#include "cli/escape.h"

#include <math.h>

static const char *const FIELDS[] = {"case",     "contender",      "status", "median_ms",
                                     "least_ms", "spread_percent", "runs",   "gflops",
                                     "ratio",    "ran_on",         "note",   "gbytes"};

struct record {
    struct {
        const char *text; /* NULL for a number */
        double number;
    } values[COUNT_OF(FIELDS)];
};

/* The record points into `label`. */
static struct record record_of(const struct results *results, size_t index, int contender,
                               char label[CASE_TEXT_SIZE]) {
    const struct workload_case *item = &results->cases->items[index];
    const struct cell *cell = cell_at(results, index, contender);
    case_format(item, label);
    return (struct record){{{.text = label},
                            {.text = results->contest->names[contender]},
                            {.text = outcome_name(cell->outcome)},
                            {.number = 1e3 * cell->median},
                            {.number = 1e3 * cell->least},
                            {.number = spread_of(cell)},
                            {.number = cell->runs},
                            {.number = rate_of(item, cell->median, false)},
                            {.number = cell->ratio},
                            {.text = cell->place},
                            {.text = cell->note},
                            {.number = rate_of(item, cell->median, true)}}};
}

static char separator_after(size_t field) {
    return field + 1 < COUNT_OF(FIELDS) ? ',' : '\n';
}

static void begin_csv(struct output *output, const struct results *results) {
    (void)results;
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        fprintf(output->file, "%s%c", FIELDS[i], separator_after(i));
}

static void add_to_csv(struct output *output, const struct results *results, size_t index) {
    for (int contender = 0; contender < results->contest->contender_count; contender++) {
        char label[CASE_TEXT_SIZE];
        struct record record = record_of(results, index, contender, label);
        for (size_t i = 0; i < COUNT_OF(FIELDS); i++) {
            if (record.values[i].text)
                write_csv_text(output->file, record.values[i].text);
            else if (isfinite(record.values[i].number))
                fprintf(output->file, "%.6g", record.values[i].number);
            fputc(separator_after(i), output->file);
        }
    }
}

const struct format CSV_FORMAT = {begin_csv, add_to_csv, NULL};

static void begin_json(struct output *output, const struct results *results) {
    (void)results;
    output->json = (struct json){.file = output->file};
    json_open(&output->json, NULL, '{');
    json_text(&output->json, "version", blasmux_version());
    json_open(&output->json, "results", '[');
}

static void add_to_json(struct output *output, const struct results *results, size_t index) {
    for (int contender = 0; contender < results->contest->contender_count; contender++) {
        char label[CASE_TEXT_SIZE];
        struct record record = record_of(results, index, contender, label);
        json_open(&output->json, NULL, '{');
        for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
            if (record.values[i].text)
                json_text(&output->json, FIELDS[i], record.values[i].text);
            else
                json_number(&output->json, FIELDS[i], record.values[i].number);
        json_close(&output->json, '}');
    }
}

static void end_json(struct output *output, const struct results *results) {
    struct json *json = &output->json;
    json_close(json, ']');
    json_open(json, "summary", '[');
    for (int i = 0; i < results->contest->contender_count; i++) {
        json_open(json, NULL, '{');
        json_text(json, "contender", results->contest->names[i]);
        json_number(json, "mean_ratio", mean_value(&results->ratios[i]));
        json_number(json, "cases", results->ratios[i].count);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

const struct format JSON_FORMAT = {begin_json, add_to_json, end_json};
