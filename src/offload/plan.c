/* Turns a schedule into steps, and finds the transfers that the steps need. */
#include "offload/plan.h"

#include "offload/batch.h"

#include <stdlib.h>

/* A call is cut into about this many transfers, so that even a small one has
 * the host's copying and the link overlap. */
enum { WANTED_TRANSFERS = 24 };

/* A block on the diagonal is cut into strips at least this narrow, relative to the whole triangle,
 * since each strip travels as a full rectangle. */
enum { STRIPS_PER_TRIANGLE = 16, NARROWEST_STRIP = 64 };

enum { CACHE_LINE = 64 };

static void *with_room(struct plan *plan, void *items, size_t count, size_t *capacity,
                       size_t size) {
    if (count < *capacity)
        return items;
    size_t wanted = MAX(2 * count, 64);
    void *grown = reallocarray(items, wanted, size);
    plan->ran_out_of_memory |= !grown;
    if (grown)
        *capacity = wanted;
    return grown ? grown : items;
}

static void append(struct plan *plan, struct transfers *list, struct transfer transfer) {
    list->items = with_room(plan, list->items, list->count, &list->capacity, sizeof transfer);
    if (!plan->ran_out_of_memory)
        list->items[list->count++] = transfer;
}

static void append_step(struct plan *plan, struct step step) {
    plan->steps = with_room(plan, plan->steps, plan->step_count, &plan->step_capacity, sizeof step);
    if (!plan->ran_out_of_memory)
        plan->steps[plan->step_count++] = step;
}

int64_t image_stride(const struct transfer *transfer) {
    const struct block *whole = &transfer->mirror->host;
    int64_t rows = length_of(transfer->rows);
    if (rows == whole->shape.rows && !transfer->mirror->has_foreign_gaps)
        return transfer->mirror->stride; /* which makes the copy over the link contiguous */
    /* Never more than that, or trimming a strip to its triangle could make its image grow. */
    return MIN(roundup(rows, CACHE_LINE / (int64_t)blasmux_element_size(whole->precision)),
               transfer->mirror->stride);
}

/* Cuts a rectangle into transfers, in the order in which an in-place routine may write them. */
static void cut(struct plan *plan, struct transfers *list, struct transfer whole) {
    const struct shape *shape = &whole.mirror->host.shape;
    int64_t room = (int64_t)(plan->transfer_bytes / blasmux_element_size(plan->call.precision));
    int64_t stride = MAX(image_stride(&whole), 1), bands = 1;
    int64_t tallest = room - MIN(CACHE_LINE, room / 2); /* so that its rows can be rounded up */
    if (stride > room && tallest > 0)
        bands = MAX(howmany(length_of(whole.rows), tallest), 2);
    int64_t widest = MAX(room / stride, 1);
    if (is_triangle(shape) && length_of(overlap_of(whole.rows, whole.columns)) > 0)
        widest = MIN(widest, MAX(shape->rows / STRIPS_PER_TRIANGLE, NARROWEST_STRIP));
    int64_t strips = howmany(length_of(whole.columns), widest);

    bool backward = runs_backward(&plan->call);
    for (int64_t i = 0; i < strips * bands; i++) {
        int64_t at = backward ? strips * bands - 1 - i : i;
        struct transfer part = whole;
        part.columns = share_of(whole.columns, at / bands, strips);
        struct range owned = {owned_rows(shape, part.columns.begin).begin,
                              owned_rows(shape, part.columns.end - 1).end};
        part.rows = overlap_of(share_of(whole.rows, at % bands, bands), owned);
        if (length_of(part.rows) > 0)
            append(plan, list, part);
    }
}

/* Uploads what is missing of a rectangle, given that requests before `from` do not touch it. */
static void request(struct plan *plan, struct transfer wanted, size_t from) {
    if (length_of(wanted.rows) == 0 || length_of(wanted.columns) == 0)
        return;
    for (size_t i = from; i < plan->requests.count; i++) {
        struct transfer sent = plan->requests.items[i];
        struct range rows = overlap_of(sent.rows, wanted.rows);
        struct range columns = overlap_of(sent.columns, wanted.columns);
        if (sent.mirror != wanted.mirror || length_of(rows) == 0 || length_of(columns) == 0)
            continue;
        const struct range around[][2] = {
            {wanted.rows, {wanted.columns.begin, columns.begin}},
            {wanted.rows, {columns.end, wanted.columns.end}},
            {{wanted.rows.begin, rows.begin}, columns},
            {{rows.end, wanted.rows.end}, columns},
        };
        for (size_t side = 0; side < COUNT_OF(around); side++)
            request(plan,
                    (struct transfer){wanted.mirror, around[side][0], around[side][1], wanted.job},
                    i + 1);
        return;
    }
    append(plan, &plan->requests, wanted);
    cut(plan, &plan->uploads, wanted);
}

struct job_in_plan {
    struct plan *plan;
    int job;
};

static void add_step(const blasmux_call *call, void *context) {
    const struct job_in_plan *place = context;
    struct plan *plan = place->plan;
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
        struct shape shape = shape_of(call, operand);
        if (shape.access == UNUSED || (shape.access == SCALED && !is_in_place(&plan->call)))
            continue;
        int64_t offset = operand_of(call, operand).offset;
        const struct mirror *mirror = mirror_at(&plan->mirrors, offset);
        int64_t row = (offset - mirror->offset) % mirror->stride;
        int64_t column = (offset - mirror->offset) / mirror->stride;
        request(plan,
                (struct transfer){
                    mirror, {row, row + shape.rows}, {column, column + shape.columns}, place->job},
                0);
    }
    /* The device's other triangle is ours to spoil. */
    struct step step = {call->routine == BLASMUX_GEMMTR ? gemm_around(call) : *call,
                        plan->uploads.count, place->job};
    append_step(plan, step);
}

static void add_job(struct plan *plan, int index) {
    const struct job *job = &plan->schedule.jobs[index];
    const blasmux_call *on_device = &plan->mirrors.call;
    visit_job(&plan->schedule, index, on_device, add_step, &(struct job_in_plan){plan, index});
    const struct mirror *output =
        mirror_at(&plan->mirrors, operand_of(on_device, output_of(on_device)).offset);
    if (job->tile.depth.end == depth_of(on_device))
        cut(plan, &plan->downloads,
            (struct transfer){output, job->tile.rows, job->tile.columns, index});
}

/* Each job of a batch is one step, and has exactly one download. */
static void add_batch(struct plan *plan) {
    const blasmux_call *on_device = &plan->mirrors.call;
    int64_t each = plan->products_per_job = products_per_job(&plan->call);
    plan->transfer_bytes = LARGEST_TRANSFER;
    plan->schedule.has_prelude = false;
    plan->schedule.count = (int)howmany(on_device->batch.count, each);
    for (int job = 0; job < plan->schedule.count; job++) {
        int64_t first = job * each, count = MIN(each, on_device->batch.count - first);
        for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
            struct block block;
            int64_t width = 0;
            batch_block(&plan->call, operand, &block, &width);
            struct transfer share = {
                mirror_at(&plan->mirrors, operand_of(on_device, operand).offset), block.rows,
                block.columns, job};
            if (width > 0)
                share.columns = (struct range){first * width, (first + count) * width};
            if (operand == OPERAND_C)
                append(plan, &plan->downloads, share);
            else
                request(plan, share, 0);
        }
        plan->schedule.jobs[job].lane = job % LANES;
        append_step(
            plan, (struct step){part_of_batch(*on_device, first, count), plan->uploads.count, job});
    }
}

static size_t transfer_size(const struct plan *plan, int64_t tile) {
    size_t bytes = plan->mirrors.bytes / WANTED_TRANSFERS, least = SMALLEST_TRANSFER;
    if (tile > 0) { /* so that small tests cut their tiles into several transfers too */
        bytes = plan->mirrors.bytes / 256;
        least = MAX((size_t)(tile * tile) * blasmux_element_size(plan->call.precision) / 2, 256);
    }
    return MIN(roundup(MAX(bytes, least), CACHE_LINE), LARGEST_TRANSFER);
}

bool plan_make(struct plan *plan, const blasmux_call *call, struct tiling tiling) {
    plan->call = *call;
    plan->uploads.count = plan->downloads.count = plan->requests.count = plan->step_count = 0;
    plan->ran_out_of_memory = false;
    mirror_operands(&plan->mirrors, call);
    if (is_batch(call)) {
        add_batch(plan);
        return !plan->ran_out_of_memory;
    }
    plan->transfer_bytes = transfer_size(plan, tiling.tile);
    schedule_jobs(&plan->schedule, call, tiling);
    for (int job = 0; job < plan->schedule.count; job++)
        add_job(plan, job);
    return !plan->ran_out_of_memory;
}

bool plan_copy(struct plan *plan, const struct mirror *mirror, bool is_upload) {
    const struct block *host = &mirror->host;
    plan->call = (blasmux_call){.routine = BLASMUX_COPY, .precision = host->precision};
    plan->mirrors = (struct mirrors){{*mirror},
                                     1,
                                     .bytes = (size_t)element_count(&host->shape) *
                                              blasmux_element_size(host->precision)};
    plan->transfer_bytes = transfer_size(plan, 0);
    cut(plan, is_upload ? &plan->uploads : &plan->downloads,
        (struct transfer){plan->mirrors.items, host->rows, host->columns, NO_JOB});
    return !plan->ran_out_of_memory;
}

void plan_free(struct plan *plan) {
    free(plan->uploads.items);
    free(plan->downloads.items);
    free(plan->requests.items);
    free(plan->steps);
}

void plan_remainder(const struct plan *plan, size_t written, call_visitor *visit, void *context) {
    if (written == 0) {
        visit(&plan->call, context);
        return;
    }
    if (is_batch(&plan->call)) {
        int64_t done = (int64_t)written * plan->products_per_job,
                left = plan->call.batch.count - done;
        if (left > 0) {
            blasmux_call rest = part_of_batch(plan->call, done, left);
            visit(&rest, context);
        }
        return;
    }
    int begun = plan->downloads.items[written - 1].job;
    struct tile tile = whole_tile(&plan->call);
    for (size_t i = written; i < plan->downloads.count && plan->downloads.items[i].job == begun;
         i++) {
        tile.rows = plan->downloads.items[i].rows;
        tile.columns = plan->downloads.items[i].columns;
        split_tile(&plan->call, tile, visit, context);
    }
    for (int job = begun + 1; job < plan->schedule.count; job++) {
        tile.rows = plan->schedule.jobs[job].tile.rows;
        tile.columns = plan->schedule.jobs[job].tile.columns;
        split_tile(&plan->call, tile, visit, context);
    }
}
