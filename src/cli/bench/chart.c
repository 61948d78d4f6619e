/* Draws results in SVG: a line chart for each sweep, and a group of bars for each other case. */
#include "cli/bench/results.h"

#include "cli/arguments.h"
#include "cli/escape.h"
#include "platform/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* In pixels. */
enum {
    WIDTH = 760,
    MARGIN = 20,
    LINE_HEIGHT = 18,
    LETTER_WIDTH = 8, /* generous, for digits and small letters */
    PLOT_LEFT = 70,
    PLOT_RIGHT = WIDTH - 2 * MARGIN,
    PLOT_HEIGHT = 220,
    BAR_LEFT = 190,
    BAR_RIGHT = WIDTH - 110
};

/* The palette of Okabe and Ito, which colour-blind readers can tell apart. Dashes extend it. */
static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000", "#999999"};

struct canvas {
    FILE *file;
    const struct results *results;
    double top; /* of what is drawn next */
};

struct sweep {
    size_t begin, end; /* cases */
    double least_size, most_size, ceiling, bottom;
};

static const char *colour_of(int contender) {
    return COLOURS[(size_t)contender % COUNT_OF(COLOURS)];
}

static void draw_text(const struct canvas *canvas, double x, double y, const char *style,
                      const char *text) {
    fprintf(canvas->file, "<text x='%.1f' y='%.1f' class='%s'>", x, y, style);
    write_xml_text(canvas->file, text);
    fputs("</text>\n", canvas->file);
}

static void draw_line(const struct canvas *canvas, const char *colour, double x1, double y1,
                      double x2, double y2) {
    fprintf(canvas->file, "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s'/>\n", x1, y1, x2, y2, colour);
}

static void begin_curve(const struct canvas *canvas, int contender) {
    fprintf(canvas->file, "<path fill='none' stroke='%s' stroke-width='2'%s d='",
            colour_of(contender),
            (size_t)contender < COUNT_OF(COLOURS) ? "" : " stroke-dasharray='5 3'");
}

static void draw_heading(struct canvas *canvas, const char *label, bool in_bytes) {
    char text[CASE_TEXT_SIZE];
    SET_TEXT(text, "%s (%s)", label, rate_unit(in_bytes));
    canvas->top += 2 * LINE_HEIGHT;
    draw_text(canvas, MARGIN, canvas->top, "title", text);
}

static void draw_legend(struct canvas *canvas) {
    const struct contest *contest = canvas->results->contest;
    draw_text(canvas, MARGIN, canvas->top += MARGIN + 4, "note",
              "blasmux bench: medians, with the range between the quartiles. More is faster.");
    double x = WIDTH;
    for (int i = 0; i < contest->contender_count; i++) {
        double width = 2 * MARGIN + LETTER_WIDTH * (double)strlen(contest->names[i]);
        if (x + width > WIDTH) {
            x = MARGIN;
            canvas->top += LINE_HEIGHT + 4;
        }
        begin_curve(canvas, i);
        fprintf(canvas->file, "M%.1f %.1fh%d'/>\n", x, canvas->top - 4, MARGIN);
        draw_text(canvas, x + MARGIN + 6, canvas->top, "plain", contest->names[i]);
        x += width;
    }
}

static double rate_at(const struct results *results, size_t index, double seconds) {
    const struct workload_case *item = &results->cases->items[index];
    return rate_of(item, seconds, is_told_in_bytes(item));
}

static double highest_rate(const struct results *results, size_t begin, size_t end) {
    double highest = 0;
    for (size_t index = begin; index < end; index++)
        for (int i = 0; i < results->contest->contender_count; i++)
            highest =
                fmax(highest, rate_at(results, index, cell_at(results, index, i)->lower_quartile));
    return highest > 0 ? highest : 1;
}

static void draw_bar(struct canvas *canvas, size_t index, int contender, double scale) {
    const struct results *results = canvas->results;
    const struct cell *cell = cell_at(results, index, contender);
    double y = canvas->top += LINE_HEIGHT, end = BAR_LEFT;
    char text[CASE_TEXT_SIZE];
    SET_TEXT(text, "%.*s", BAR_LEFT / LETTER_WIDTH, basename(results->contest->names[contender]));
    draw_text(canvas, BAR_LEFT - 8, y, "end", text);
    SET_TEXT(text, "%s", outcome_name(cell->outcome));
    if (cell->outcome == OUTCOME_OK) {
        double rate = rate_at(results, index, cell->median);
        end += scale * rate_at(results, index, cell->lower_quartile);
        fprintf(canvas->file, "<rect x='%d' y='%.1f' width='%.1f' height='14' fill='%s'/>\n",
                BAR_LEFT, y - 11, scale * rate, colour_of(contender));
        draw_line(canvas, "#333", BAR_LEFT + scale * rate_at(results, index, cell->upper_quartile),
                  y - 4, end, y - 4);
        SET_TEXT(text, rate < 100 ? "%.3g" : "%.0f", rate);
    }
    draw_text(canvas, end + 6, y, "plain", text);
}

static void draw_bars(struct canvas *canvas, size_t index) {
    const struct workload_case *item = &canvas->results->cases->items[index];
    char label[CASE_TEXT_SIZE];
    case_format(item, label);
    draw_heading(canvas, label, is_told_in_bytes(item));
    double scale = (BAR_RIGHT - BAR_LEFT) / highest_rate(canvas->results, index, index + 1);
    for (int i = 0; i < canvas->results->contest->contender_count; i++)
        draw_bar(canvas, index, i, scale);
}

static int64_t size_at(const struct results *results, size_t index) {
    char label[CASE_TEXT_SIZE];
    return case_format_sweep(&results->cases->items[index], label);
}

static double x_of(const struct sweep *sweep, int64_t size) {
    return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * log((double)size / sweep->least_size) /
                           log(sweep->most_size / sweep->least_size);
}

static double y_of(const struct sweep *sweep, double rate) {
    return sweep->bottom - PLOT_HEIGHT * rate / sweep->ceiling;
}

/* 1, 2 or 5 times a power of ten, of which at most five reach `highest`. */
static double grid_step(double highest) {
    double unit = pow(10, floor(log10(highest / 5))), least = highest / 5 / unit;
    return unit * (least > 5 ? 10 : least > 2 ? 5 : 2);
}

static void draw_axes(const struct canvas *canvas, const struct sweep *sweep, double step) {
    char text[BLASMUX_NAME_SIZE];
    for (int i = 0; i <= lround(sweep->ceiling / step); i++) {
        double y = y_of(sweep, i * step);
        draw_line(canvas, i ? "#e3e3e3" : "#333", PLOT_LEFT, y, PLOT_RIGHT, y);
        SET_TEXT(text, "%g", i * step);
        draw_text(canvas, PLOT_LEFT - 8, y + 4, "end", text);
    }
    double taken = -INFINITY;
    for (size_t index = sweep->begin; index < sweep->end; index++) {
        int64_t size = size_at(canvas->results, index);
        SET_TEXT(text, "%" PRId64, size);
        double x = x_of(sweep, size), half_width = LETTER_WIDTH * (double)(strlen(text) + 1) / 2;
        draw_line(canvas, "#333", x, sweep->bottom, x, sweep->bottom + 4);
        if (x - half_width < taken)
            continue;
        draw_text(canvas, x, sweep->bottom + LINE_HEIGHT, "middle", text);
        taken = x + half_width;
    }
    draw_text(canvas, (PLOT_LEFT + PLOT_RIGHT) / 2.0, sweep->bottom + 2 * LINE_HEIGHT, "middle",
              "n");
}

/* A cell without a right result leaves a gap. Each of the others has a dot and a whisker. */
static void draw_curve(const struct canvas *canvas, const struct sweep *sweep, int contender) {
    const struct results *results = canvas->results;
    begin_curve(canvas, contender);
    bool is_joined = false;
    for (size_t index = sweep->begin; index < sweep->end; index++) {
        const struct cell *cell = cell_at(results, index, contender);
        double x = x_of(sweep, size_at(results, index));
        double y = y_of(sweep, rate_at(results, index, cell->median));
        if (cell->outcome == OUTCOME_OK)
            fprintf(canvas->file,
                    "%c%.1f %.1f m-2 0a2 2 0 0 0 4 0a2 2 0 0 0 -4 0 M%.1f %.1fV%.1f M%.1f %.1f ",
                    is_joined ? 'L' : 'M', x, y, x,
                    y_of(sweep, rate_at(results, index, cell->lower_quartile)),
                    y_of(sweep, rate_at(results, index, cell->upper_quartile)), x, y);
        is_joined = cell->outcome == OUTCOME_OK;
    }
    fputs("'/>\n", canvas->file);
}

static void draw_gaps(struct canvas *canvas, const struct sweep *sweep, int contender) {
    char text[BLASMUX_TEXT_SIZE];
    for (size_t index = sweep->begin; index < sweep->end; index++) {
        enum outcome outcome = cell_at(canvas->results, index, contender)->outcome;
        if (outcome == OUTCOME_OK)
            continue;
        SET_TEXT(text, "%s: %s, first at n = %" PRId64, canvas->results->contest->names[contender],
                 outcome_name(outcome), size_at(canvas->results, index));
        draw_text(canvas, PLOT_LEFT, canvas->top += LINE_HEIGHT, "note", text);
        return;
    }
}

static void draw_sweep(struct canvas *canvas, size_t begin, size_t end) {
    const struct results *results = canvas->results;
    char label[CASE_TEXT_SIZE];
    case_format_sweep(&results->cases->items[begin], label);
    draw_heading(canvas, label, is_told_in_bytes(&results->cases->items[begin]));
    double highest = highest_rate(results, begin, end), step = grid_step(highest);
    struct sweep sweep = {.begin = begin,
                          .end = end,
                          .least_size = (double)size_at(results, begin),
                          .most_size = (double)size_at(results, end - 1),
                          .ceiling = step * ceil(highest / step),
                          .bottom = canvas->top + LINE_HEIGHT + PLOT_HEIGHT};
    draw_axes(canvas, &sweep, step);
    canvas->top = sweep.bottom + 2 * LINE_HEIGHT;
    for (int i = 0; i < results->contest->contender_count; i++) {
        draw_curve(canvas, &sweep, i);
        draw_gaps(canvas, &sweep, i);
    }
}

/* A sweep is a run of cases that differ in nothing but a growing n. */
static size_t end_of_sweep(const struct results *results, size_t begin) {
    char first[CASE_TEXT_SIZE], next[CASE_TEXT_SIZE];
    case_format_sweep(&results->cases->items[begin], first);
    size_t end = begin + 1;
    while (end < results->done &&
           case_format_sweep(&results->cases->items[end], next) > size_at(results, end - 1) &&
           strcmp(first, next) == 0)
        end++;
    return end;
}

static void draw_all(struct canvas *canvas) {
    draw_legend(canvas);
    for (size_t begin = 0, end = 0; begin < canvas->results->done; begin = end) {
        end = end_of_sweep(canvas->results, begin);
        if (end - begin > 1)
            draw_sweep(canvas, begin, end);
        else
            draw_bars(canvas, begin);
    }
}

/* The height comes first in the file, but is known only once all has been drawn. */
static void end(struct output *output, const struct results *results) {
    struct canvas trial = {create_file("/dev/null"), results, 0};
    draw_all(&trial);
    fclose(trial.file);
    fprintf(
        output->file,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$.0f' "
        "viewBox='0 0 %1$d %2$.0f' font-family='sans-serif' font-size='12'>\n"
        "<style>.title{font-size:14px;font-weight:bold} .note{fill:#555} .end{text-anchor:end} "
        ".middle{text-anchor:middle}</style>\n<rect width='100%%' height='100%%' fill='#fff'/>\n",
        WIDTH, trial.top + MARGIN);
    draw_all(&(struct canvas){output->file, results, 0});
    fputs("</svg>\n", output->file);
}

const struct format CHART_FORMAT = {.end = end};
