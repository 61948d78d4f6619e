/* The order of work for each family of routines. */
#include "offload/schedule.h"

/* More panels shorten the stretches at both ends of a call that nothing overlaps, but make the
 * device's products thinner and the host's runs of contiguous memory shorter. */
enum { WANTED_PANELS = 16 };
enum { SHORTEST_RUN_BYTES = 4096, NARROWEST_PANEL = 256 };

/* Split math is slow on strips narrower than this, so an output with room for a few gets them. */
enum { WIDE_PANEL = 1024, FEW_PANELS = 5 };

/* A job should be worth the driver calls that it costs. */
enum { SMALLEST_JOB_BYTES = 1 << 20 };

/* k counts as long from this many times the longer side of the output. */
enum { LONG_DEPTH = 2 };

/* Vendor kernels work in blocks of up to this many rows and columns. */
enum { GRAIN = 128 };

struct range share_of(struct range whole, int64_t index, int64_t count) {
    int64_t each = length_of(whole) / count, extra = length_of(whole) % count;
    return (struct range){whole.begin + index * each + MIN(index, extra),
                          whole.begin + (index + 1) * each + MIN(index + 1, extra)};
}

struct range panel_of(struct range whole, int64_t index, int64_t count) {
    int64_t grain = length_of(whole) / count >= GRAIN ? GRAIN : 1;
    struct range grains =
        share_of((struct range){0, howmany(length_of(whole), grain)}, index, count);
    return (struct range){whole.begin + grains.begin * grain,
                          MIN(whole.begin + grains.end * grain, whole.end)};
}

struct grid {
    int rows, columns, slices;
};

static int panel_count(int64_t length, int64_t edge) {
    return (int)MIN(MAX((length + edge / 2) / edge, 1), MAX_PANELS);
}

static struct grid choose_grid(const blasmux_call *call, int64_t tile) {
    int64_t rows = output_rows(call), longest = MAX(rows, call->n), depth = depth_of(call);
    bool is_long = TRAITS[call->routine].has_k && depth >= LONG_DEPTH * longest;
    if (tile > 0)
        return (struct grid){panel_count(rows, tile), panel_count(call->n, tile),
                             is_long ? panel_count(depth, MAX(tile, longest)) : 1};

    int64_t size = (int64_t)blasmux_element_size(call->precision);
    double elements = 0;
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
        struct shape shape = shape_of(call, operand);
        elements += element_count(&shape);
    }
    int64_t most =
        (int64_t)MIN(MAX(elements * (double)size / SMALLEST_JOB_BYTES, 1), WANTED_PANELS);
    int64_t edge = MAX(howmany(longest, most), NARROWEST_PANEL);
    int64_t run = SHORTEST_RUN_BYTES / size;
    if (!blasmux_is_double(call->precision) && MIN(rows, call->n) / WIDE_PANEL >= FEW_PANELS)
        edge = MAX(edge, WIDE_PANEL);
    int slices = panel_count(depth, MAX(MAX(longest, run), howmany(depth, most)));
    return (struct grid){panel_count(rows, MAX(edge, run)), panel_count(call->n, edge),
                         is_long ? slices : 1};
}

static void add(struct schedule *schedule, struct tile tile, int lane) {
    schedule->jobs[schedule->count++] = (struct job){tile, 1, lane % LANES};
}

/* A rectangle grows from the corner. Each new panel of A or B meets all those of the other that
 * have arrived, so the work available grows with the square of what has been sent. */
static void grow_rectangle(struct schedule *schedule, struct tile whole, struct grid grid) {
    struct tile done = whole;
    done.rows = panel_of(whole.rows, 0, grid.rows);
    done.columns = panel_of(whole.columns, 0, grid.columns);
    add(schedule, done, 0);
    for (int rows = 1, columns = 1; rows < grid.rows || columns < grid.columns;) {
        struct tile next = done;
        if (rows < grid.rows && (columns == grid.columns || done.rows.end <= done.columns.end)) {
            next.rows = panel_of(whole.rows, rows++, grid.rows);
            done.rows.end = next.rows.end;
        } else {
            next.columns = panel_of(whole.columns, columns++, grid.columns);
            done.columns.end = next.columns.end;
        }
        add(schedule, next, schedule->count);
    }
}

/* The same for a triangular output, from the corner where its columns are shortest. */
static void grow_triangle(struct schedule *schedule, struct tile whole, int panels, char uplo) {
    for (int i = 0; i < panels; i++) {
        struct tile next = whole;
        next.columns = panel_of(whole.columns, uplo == 'U' ? i : panels - 1 - i, panels);
        if (uplo == 'U')
            next.rows.end = next.columns.end;
        else
            next.rows.begin = next.columns.begin;
        add(schedule, next, i);
    }
}

/* Independent groups of right-hand sides, each swept along the triangle. Every sweep of trsm is a
 * chain of small kernels, so there are no more groups than it takes to fill the pipeline. trmm
 * needs a whole group before it can start, so it gains from a few more. */
static void sweep(struct schedule *schedule, const blasmux_call *call, struct grid grid) {
    const int least_groups = call->routine == BLASMUX_TRMM ? 4 : 1;
    bool is_left = call->side == 'L', backward = runs_backward(call);
    int along = is_left ? grid.rows : grid.columns, across = is_left ? grid.columns : grid.rows;
    int groups = MIN(MAX(howmany(across, along), MIN(least_groups, across)), MAX_JOBS / along);
    const struct tile whole = whole_tile(call);
    for (int group = 0; group < groups; group++) {
        for (int i = 0; i < along; i++) {
            int panel = backward ? along - 1 - i : i;
            struct tile next = whole;
            next.rows = panel_of(whole.rows, is_left ? panel : group, is_left ? along : groups);
            next.columns =
                panel_of(whole.columns, is_left ? group : panel, is_left ? groups : along);
            add(schedule, next, group);
        }
    }
}

void schedule_jobs(struct schedule *schedule, const blasmux_call *call, int64_t tile) {
    struct grid grid = choose_grid(call, tile);
    struct tile whole = whole_tile(call);
    schedule->count = 0;
    schedule->has_prelude = grid.slices > 1;
    if (schedule->has_prelude) {
        struct tile prelude = whole;
        whole.depth = panel_of(whole.depth, grid.slices - 1, grid.slices);
        prelude.depth.end = whole.depth.begin;
        schedule->jobs[schedule->count++] = (struct job){prelude, grid.slices - 1, 0};
    }
    if (is_in_place(call))
        sweep(schedule, call, grid);
    else if (TRAITS[call->routine].has_m)
        grow_rectangle(schedule, whole, grid);
    else
        grow_triangle(schedule, whole, grid.columns, call->uplo);
}
