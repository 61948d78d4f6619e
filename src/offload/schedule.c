/* The order of work for each family of routines. */
#include "offload/schedule.h"

/* More panels shorten the stretches at both ends of a call that nothing overlaps, but make the
 * device's products thinner and the host's runs of contiguous memory shorter. */
enum { WANTED_PANELS = 16 };
enum { SHORTEST_RUN_BYTES = 4096, NARROWEST_PANEL = 256 };

/* Single precision is bound by the device sooner than double, and its kernels are slow on strips
 * narrower than this, so an output with room for a few gets them. */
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
    int rows, columns;
    int slices;      /* of the prelude, or 0 if there is none */
    int64_t prelude; /* its depth */
};

static int panel_count(int64_t length, int64_t edge) {
    return (int)MIN(MAX((length + edge / 2) / edge, 1), MAX_PANELS);
}

/* The last of the slices is left to the jobs that finish the output. */
static struct grid sliced(struct grid grid, int64_t depth, int slices) {
    grid.slices = slices - 1;
    grid.prelude = panel_of((struct range){0, depth}, grid.slices, slices).begin;
    return grid;
}

static struct grid choose_grid(const blasmux_call *call, int64_t tile) {
    int64_t rows = output_rows(call), longest = MAX(rows, call->n), depth = depth_of(call);
    bool is_long = TRAITS[call->routine].has_k && depth >= LONG_DEPTH * longest;
    if (tile > 0)
        return sliced(
            (struct grid){.rows = panel_count(rows, tile), .columns = panel_count(call->n, tile)},
            depth, is_long ? panel_count(depth, MAX(tile, longest)) : 1);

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
    return sliced((struct grid){.rows = panel_count(rows, MAX(edge, run)),
                                .columns = panel_count(call->n, edge)},
                  depth, is_long ? slices : 1);
}

/* ---- For split math, from sweeps on an H200 at sizes of 2048 to 16384 -------------------------
 */

/* Each tile splits its factors anew, so a large output gets only this many panels each way. */
enum { SPLIT_PANELS = 8 };

/* The tiles of trmm have to be large enough for split math by themselves, which pays only if there
 * are two each way (strmm 8192: 13.5 ms against 15.8; strmm 3000: 2.9 against 2.3). */
enum { TRMM_PANEL = 2000 };

/* A prelude has at most this many slices, of at least this many real terms, since each one costs a
 * pass over the output (sgemm 8192: 14.9 ms, against 15.8 with 512 terms and 16.3 with 2048). */
enum { PRELUDE_SLICES = 8, SLICE_TERMS = 1024 };

/* The jobs that finish the output add this many slices' terms, which takes the device about as long
 * as the results take to come down (sgemm 8192: 15.3 ms with 3, 15.7 with 6, 16.7 with all). */
enum { LAST_SLICES = 4 };

/* A triangle's prelude is done as this many rectangles: more waste less, but are thinner. */
enum { PRELUDE_STRIPS = 3 };

/* A complex element counts as two rows, and as two terms, of a real product. */
static int64_t reals_in(const blasmux_call *call) {
    return blasmux_is_complex(call->precision) ? 2 : 1;
}

/* Solves from the right, and those with few right-hand sides, lose up to a fifth in wide panels. */
static bool gains_from_wide_panels(const blasmux_call *call) {
    if (call->routine == BLASMUX_TRMM)
        return MIN(call->m, call->n) / TRMM_PANEL >= 2;
    return call->routine != BLASMUX_TRSM || (call->side == 'L' && call->n / WIDE_PANEL >= 2);
}

static struct grid with_wide_panels(struct grid grid, const blasmux_call *call) {
    int64_t rows = output_rows(call), shortest = MIN(rows, call->n);
    bool is_trmm = call->routine == BLASMUX_TRMM;
    int64_t width = MAX(is_trmm ? TRMM_PANEL : WIDE_PANEL, shortest / SPLIT_PANELS);
    grid.rows =
        MIN(grid.rows, panel_count(rows, is_in_place(call) ? width : width / reals_in(call)));
    grid.columns = MIN(grid.columns, panel_count(call->n, width));
    return grid;
}

/* Split math computes about as fast as the link delivers. An output that grows from its corner
 * leaves the device idle at first and behind at the end, while a prelude gives it the same work for
 * every byte. A triangle lags less, since each of its panels serves as rows and as columns. */
static struct grid with_early_prelude(struct grid grid, const blasmux_call *call, int64_t terms) {
    int64_t last = MAX(LAST_SLICES * terms, TRAITS[call->routine].has_m ? 0 : call->n * 3 / 4);
    int64_t prelude = depth_of(call) - last / reals_in(call);
    int64_t slice = MAX(howmany(terms, reals_in(call)), depth_of(call) / PRELUDE_SLICES);
    if (slice >= GRAIN)
        prelude -= prelude % GRAIN;
    if (!is_in_place(call) && grid.slices < PRELUDE_SLICES && 2 * prelude >= slice) {
        grid.slices = panel_count(prelude, slice);
        grid.prelude = prelude;
    }
    return grid;
}

/* ---- Jobs ------------------------------------------------------------------------------------ */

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

/* The least rectangle around a triangle's part of some columns. */
static struct tile strip_of(struct tile whole, int index, int count, char uplo) {
    whole.columns = panel_of(whole.columns, uplo == 'U' ? index : count - 1 - index, count);
    if (uplo == 'U')
        whole.rows.end = whole.columns.end;
    else
        whole.rows.begin = whole.columns.begin;
    return whole;
}

/* A triangular output grows likewise, from the corner where its columns are shortest. */
static void grow_triangle(struct schedule *schedule, struct tile whole, int panels, char uplo) {
    for (int i = 0; i < panels; i++)
        add(schedule, strip_of(whole, i, panels, uplo), i);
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

void schedule_jobs(struct schedule *schedule, const blasmux_call *call, struct tiling tiling) {
    struct grid grid = choose_grid(call, tiling.tile);
    if (tiling.is_wide && tiling.tile == 0 && gains_from_wide_panels(call))
        grid = with_wide_panels(grid, call);
    if (tiling.is_wide)
        grid = with_early_prelude(grid, call, tiling.tile > 0 ? tiling.tile : SLICE_TERMS);
    struct tile whole = whole_tile(call);
    schedule->count = 0;
    schedule->has_prelude = grid.slices > 0;
    schedule->fills_corners = tiling.is_wide && !TRAITS[call->routine].has_m;
    if (schedule->has_prelude) {
        struct tile prelude = whole;
        prelude.depth.end = whole.depth.begin = grid.prelude;
        schedule->jobs[schedule->count++] = (struct job){prelude, grid.slices, 0};
    }
    if (is_in_place(call))
        sweep(schedule, call, grid);
    else if (TRAITS[call->routine].has_m)
        grow_rectangle(schedule, whole, grid);
    else
        grow_triangle(schedule, whole, grid.columns, call->uplo);
}

void visit_job(const struct schedule *schedule, int index, const blasmux_call *call,
               call_visitor *visit, void *context) {
    const struct job *job = &schedule->jobs[index];
    for (int slice = 0; slice < job->slices; slice++) {
        struct tile tile = job->tile;
        tile.depth = panel_of(job->tile.depth, slice, job->slices);
        if (!schedule->fills_corners)
            split_tile(call, tile, visit, context);
        else if (index > 0 || !schedule->has_prelude)
            split_rectangle(call, tile, visit, context);
        else
            for (int strip = 0; strip < PRELUDE_STRIPS; strip++)
                split_rectangle(call, strip_of(tile, strip, PRELUDE_STRIPS, call->uplo), visit,
                                context);
    }
}
