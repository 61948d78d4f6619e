/* The calling thread conducts: it makes every call to the device, while the crew only copies.
 *
 *   upload:    caller's memory --crew--> slot --link--> mirror
 *   download:  mirror --link--> slot --crew--> caller's memory
 *
 * Each direction is a two-stage line through its ring, and its transfers pass each stage in order.
 * A download reaches the crew only once it and all before it have arrived safely. */
#include "offload/pipeline.h"

#include "device/pinned.h"
#include "platform/copy.h"
#include "platform/system.h"
#include "platform/text.h"
#include "report/message.h"

/* With this many helpers, the conductor does more good by watching the device than by copying. */
enum { ENOUGH_HELPERS = 6 };

/* The link is slow on shorter runs, so even pinned memory is better packed first. */
enum { SHORTEST_DIRECT_RUN = 1024 };

/* After this long with nothing to do, the conductor sleeps for a share of the time it has waited.
 */
#define PATIENCE_SECONDS 2e-3
#define NAP_SHARE (1.0 / 32)

/* How many transfers have entered the first stage, entered the second, and left it. */
struct line {
    const struct transfers *transfers;
    size_t begun, passed, ended;
};

struct pipeline {
    struct engine *engine;
    const blasmux_device_operations *operations;
    const struct plan *plan;
    void *memory; /* that holds the mirrors */
    struct line up, down;
    size_t steps_queued, uploads_awaited[LANES];
    int jobs_queued;
    bool is_pinned[3];
    blasmux_status status;
};

static bool succeeded(struct pipeline *pipeline, blasmux_status status) {
    pipeline->status = status;
    return status == BLASMUX_OK;
}

static size_t element_size(const struct pipeline *pipeline) {
    return blasmux_element_size(pipeline->plan->call.precision);
}

/* A download may go straight to the caller only if a failure half way would lose nothing. */
static bool is_direct(const struct pipeline *pipeline, enum direction direction,
                      const struct transfer *transfer) {
    const struct block *host = &transfer->mirror->host;
    if (!pipeline->is_pinned[transfer->mirror - pipeline->plan->mirrors.items])
        return false;
    int64_t rows = length_of(transfer->rows);
    bool is_contiguous = rows == host->operand.stride && rows == transfer->mirror->stride;
    bool is_short = (size_t)rows * element_size(pipeline) < SHORTEST_DIRECT_RUN;
    if (is_short && !is_contiguous && pipeline->plan->transfer_bytes >= SMALLEST_TRANSFER)
        return false;
    if (is_triangle(&host->shape) && length_of(overlap_of(transfer->rows, transfer->columns)) > 0)
        return false;
    return direction == UP || (host->shape.access == SCALED && is_zero(pipeline->plan->call.beta));
}

static blasmux_copy describe_copy(const struct pipeline *pipeline, enum direction direction,
                                  size_t index, const struct transfer *transfer) {
    const struct mirror *mirror = transfer->mirror;
    int64_t row = transfer->rows.begin, column = transfer->columns.begin;
    blasmux_operand host = {staging_slot(&pipeline->engine->staging, direction, index)->image, 0,
                            image_stride(transfer)};
    bool owns_gaps =
        length_of(transfer->rows) == mirror->host.shape.rows && !mirror->has_foreign_gaps;
    if (is_direct(pipeline, direction, transfer)) {
        host = corner_at(mirror->host.operand, row, column);
        owns_gaps &= length_of(transfer->rows) == host.stride;
    }
    size_t size = element_size(pipeline);
    blasmux_copy copy = {
        .host = address_of(host, mirror->host.precision),
        .host_pitch = (size_t)host.stride * size,
        .memory = pipeline->memory,
        .offset = (size_t)(mirror->offset + row + column * mirror->stride) * size,
        .pitch = (size_t)mirror->stride * size,
        .width = (size_t)length_of(transfer->rows) * size,
        .count = (size_t)length_of(transfer->columns),
    };
    if (owns_gaps && copy.pitch == copy.host_pitch) {
        copy.pitch = copy.host_pitch = copy.width += (copy.count - 1) * copy.pitch;
        copy.count = 1;
    }
    return copy;
}

static void **slot_event(const struct pipeline *pipeline, enum direction direction, size_t index) {
    return &pipeline->engine->own.slot_events[direction][index % SLOTS];
}

static bool start_link(struct pipeline *pipeline, enum direction direction, size_t index,
                       const struct transfer *transfer) {
    void *queue = pipeline->engine->own.copy_queues[direction];
    blasmux_copy copy = describe_copy(pipeline, direction, index, transfer);
    return succeeded(pipeline, direction == UP ? pipeline->operations->upload(queue, &copy)
                                               : pipeline->operations->download(queue, &copy)) &&
           succeeded(pipeline, device_record(pipeline->engine->device, queue,
                                             slot_event(pipeline, direction, index)));
}

static bool link_is_done(struct pipeline *pipeline, enum direction direction, size_t index) {
    bool done = false;
    return succeeded(pipeline,
                     pipeline->operations->query(*slot_event(pipeline, direction, index), &done)) &&
           done;
}

static void start_crew(struct pipeline *pipeline, enum direction direction, size_t index,
                       const struct transfer *transfer) {
    if (!is_direct(pipeline, direction, transfer))
        staging_start(&pipeline->engine->staging, direction, index, transfer);
}

static bool can_begin(const struct line *line) {
    return line->begun < line->transfers->count && line->begun < line->ended + SLOTS;
}

/* ---- The moves. Each returns whether it did anything. ---------------------------------------- */

static bool fill_slot(struct pipeline *pipeline) {
    struct line *up = &pipeline->up;
    if (!can_begin(up))
        return false;
    start_crew(pipeline, UP, up->begun, &up->transfers->items[up->begun]);
    up->begun++;
    return true;
}

static bool send_slot(struct pipeline *pipeline) {
    struct line *up = &pipeline->up;
    if (up->passed == up->begun || !staging_is_done(&pipeline->engine->staging, UP, up->passed) ||
        !start_link(pipeline, UP, up->passed, &up->transfers->items[up->passed]))
        return false;
    up->passed++;
    return true;
}

static bool free_sent_slot(struct pipeline *pipeline) {
    struct line *up = &pipeline->up;
    /* The last uploads need no watching if downloads depend on them. */
    bool is_implied = up->begun == up->transfers->count && pipeline->down.transfers->count > 0;
    if (up->ended == up->passed || is_implied || !link_is_done(pipeline, UP, up->ended))
        return false;
    up->ended++;
    return true;
}

static bool wait_for_inputs(struct pipeline *pipeline, const struct step *step, int lane) {
    const struct resources *own = &pipeline->engine->own;
    bool is_first_beside_prelude =
        pipeline->plan->schedule.has_prelude && lane != 0 && pipeline->uploads_awaited[lane] == 0;
    if (is_first_beside_prelude &&
        !succeeded(pipeline, pipeline->operations->wait(own->lanes[lane], own->job_events[0])))
        return false;
    if (pipeline->uploads_awaited[lane] == step->uploads_before)
        return true;
    /* If the slot has been sent again since, its event only stands for more. */
    pipeline->uploads_awaited[lane] = step->uploads_before;
    return succeeded(
        pipeline, pipeline->operations->wait(own->lanes[lane],
                                             *slot_event(pipeline, UP, step->uploads_before - 1)));
}

static bool queue_step(struct pipeline *pipeline) {
    const struct plan *plan = pipeline->plan;
    struct resources *own = &pipeline->engine->own;
    if (pipeline->steps_queued == plan->step_count)
        return false;
    const struct step *step = &plan->steps[pipeline->steps_queued];
    if (step->uploads_before > pipeline->up.passed)
        return false;
    int lane = plan->schedule.jobs[step->job].lane;
    blasmux_call call = step->call;
    call.a.base = call.b.base = call.c.base = pipeline->memory;
    if (!wait_for_inputs(pipeline, step, lane) ||
        !succeeded(pipeline,
                   device_compute(pipeline->engine->device, own->lanes[lane], &call, &plan->call)))
        return false;
    if (++pipeline->steps_queued < plan->step_count && step[1].job == step->job)
        return true;
    pipeline->jobs_queued = step->job + 1;
    return succeeded(pipeline, device_record(pipeline->engine->device, own->lanes[lane],
                                             &own->job_events[step->job]));
}

static bool fetch_slot(struct pipeline *pipeline) {
    struct line *down = &pipeline->down;
    const struct resources *own = &pipeline->engine->own;
    if (!can_begin(down))
        return false;
    const struct transfer *transfer = &down->transfers->items[down->begun];
    if (transfer->job >= pipeline->jobs_queued)
        return false;
    bool opens_job =
        transfer->job != NO_JOB && (down->begun == 0 || transfer[-1].job != transfer->job);
    if (opens_job &&
        !succeeded(pipeline, pipeline->operations->wait(own->copy_queues[DOWN],
                                                        own->job_events[transfer->job])))
        return false;
    if (!start_link(pipeline, DOWN, down->begun, transfer))
        return false;
    down->begun++;
    return true;
}

static bool empty_slot(struct pipeline *pipeline) {
    struct line *down = &pipeline->down;
    if (down->passed == down->begun || !link_is_done(pipeline, DOWN, down->passed))
        return false;
    start_crew(pipeline, DOWN, down->passed, &down->transfers->items[down->passed]);
    down->passed++;
    return true;
}

static bool free_emptied_slot(struct pipeline *pipeline) {
    struct line *down = &pipeline->down;
    if (down->ended == down->passed ||
        !staging_is_done(&pipeline->engine->staging, DOWN, down->ended))
        return false;
    down->ended++;
    return true;
}

static bool (*const MOVES[])(struct pipeline *) = {
    send_slot, free_sent_slot, fill_slot, queue_step, empty_slot, free_emptied_slot, fetch_slot};

static void idle(double *since) {
    double now = seconds_now();
    if (*since == 0)
        *since = now;
    if (now - *since > PATIENCE_SECONDS)
        sleep_seconds((now - *since) * NAP_SHARE);
    else if (now - *since > PATIENCE_SECONDS / 64)
        yield_processor();
    else
        spin_once();
}

static void conduct(struct pipeline *pipeline) {
    struct crew *crew = &pipeline->engine->staging.crew;
    double idle_since = 0;
    const struct line *last = pipeline->down.transfers->count ? &pipeline->down : &pipeline->up;
    while (last->ended < last->transfers->count) {
        bool moved = false;
        for (size_t i = 0; i < COUNT_OF(MOVES); i++) {
            moved |= MOVES[i](pipeline);
            if (pipeline->status != BLASMUX_OK)
                return;
        }
        if (moved || (crew->awake < ENOUGH_HELPERS && crew_help(crew)))
            idle_since = 0;
        else
            idle(&idle_since);
    }
}

/* Lets the crew and the device finish all that was begun. A failure in doing so matters only if it
 * shows that a device which was out of memory is in fact lost. */
static void wind_down(struct pipeline *pipeline) {
    struct staging *staging = &pipeline->engine->staging;
    for (size_t i = 0; i < (size_t)DIRECTIONS * SLOTS; i++)
        while (!staging_is_done(staging, (enum direction)(i / SLOTS), i))
            if (!crew_help(&staging->crew))
                yield_processor();
    char cause[BLASMUX_TEXT_SIZE];
    SET_TEXT(cause, "%s", blasmux_error_message());
    blasmux_status drained = engine_drain(pipeline->engine);
    if (drained != BLASMUX_OK && pipeline->status == BLASMUX_NO_MEMORY)
        pipeline->status = drained;
    else
        fail(pipeline->status, "%s", cause);
}

static bool is_pinned(struct device *device, const struct block *host) {
    int64_t extent = (host->shape.columns - 1) * host->operand.stride + host->shape.rows;
    return device_is_pinned(device, address_of(host->operand, host->precision),
                            (size_t)extent * blasmux_element_size(host->precision));
}

blasmux_status pipeline_run(struct engine *engine, const struct plan *plan, void *memory,
                            int threads, size_t *written) {
    struct pipeline pipeline = {
        engine, engine->device->operations,     plan,
        memory, .up.transfers = &plan->uploads, .down.transfers = &plan->downloads};
    for (int i = 0; i < plan->mirrors.count; i++)
        pipeline.is_pinned[i] = is_pinned(engine->device, &plan->mirrors.items[i].host);
    staging_begin(&engine->staging, plan, engine->own.pinned, threads);
    conduct(&pipeline);
    if (pipeline.status != BLASMUX_OK)
        wind_down(&pipeline);
    *written = pipeline.down.passed;
    return pipeline.status;
}
