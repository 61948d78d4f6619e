/* Cuts a call down to the device's memory, and recovers from failures. Both come to the same thing:
 * what remains to be done is always a list of ordinary BLAS calls on the caller's memory. */
#include "offload/offload.h"

#include "cpu/cpu.h"
#include "cpu/wide.h"
#include "offload/batch.h"
#include "offload/pipeline.h"
#include "offload/round_trip.h"
#include "registry/settings.h"
#include "report/message.h"

#include <stdlib.h>

/* Out of memory, tiles shrink to this size or to this share of the call, whichever is less. Below
 * that, so much is sent twice that the CPU is the better choice. */
enum { SMALLEST_RETRY_BYTES = 32 << 20, SMALLEST_RETRY_SHARE = 32 };

/* Cutting a dimension this many times longer than the others adds next to no traffic. */
enum { LOPSIDED = 16 };

struct attempt {
    struct device *device;
    struct engine *engine; /* NULL once the device has been given up */
    size_t limit, least_limit;
    int threads;
    bool is_strict;
    blasmux_status status;
};

static size_t workspace_for(const blasmux_call *call) {
    struct mirrors mirrors;
    mirror_operands(&mirrors, call);
    return mirrors.bytes;
}

bool offload_must_split(const blasmux_call *call, size_t limit, size_t kept, enum axis *axis) {
    *axis = longest_axis(call);
    int64_t length = axis_length(call, *axis);
    int64_t others =
        axis_length(call, ROWS) + axis_length(call, COLUMNS) + axis_length(call, DEPTH) - length;
    size_t bytes = workspace_for(call);
    return length > 1 && (bytes > limit || (bytes > kept && length / LOPSIDED > others));
}

/* Frees the device for other threads at once, rather than after the CPU's long recovery. */
static void give_up(struct attempt *attempt, blasmux_status status) {
    attempt->status = status;
    if (status != BLASMUX_NO_MEMORY && device_retire(attempt->device) && !attempt->is_strict)
        say("%s; using the CPU from now on", blasmux_error_message());
    if (attempt->engine)
        engine_release(attempt->engine);
    attempt->engine = NULL;
}

static void note_failure(struct attempt *attempt, blasmux_status status, size_t bytes) {
    attempt->limit = MIN(attempt->limit, bytes) / 2;
    if (status != BLASMUX_NO_MEMORY || attempt->limit < attempt->least_limit)
        give_up(attempt, status);
    else
        engine_free_workspace(attempt->engine);
}

static void run(const blasmux_call *call, void *context);

static void run_in_one_go(struct attempt *attempt, const blasmux_call *call) {
    size_t bytes = workspace_for(call), written = 0;
    struct plan *plan = bytes <= attempt->limit ? calloc(1, sizeof *plan) : NULL;
    const struct tiling tiling = {settings.tile, device_wants_wide_tiles(attempt->device, call)};
    if (!plan || !plan_make(plan, call, tiling)) {
        give_up(attempt, fail(BLASMUX_NO_MEMORY, "no memory for even the smallest tiles"));
        run(call, attempt);
    } else {
        blasmux_status status = engine_reserve(attempt->engine, bytes, attempt->limit);
        if (status == BLASMUX_OK)
            status = pipeline_run(attempt->engine, plan, attempt->engine->own.workspace,
                                  attempt->threads, &written);
        if (status != BLASMUX_OK) {
            note_failure(attempt, status, bytes);
            plan_remainder(plan, written, run, attempt);
        }
    }
    if (plan)
        plan_free(plan);
    free(plan);
}

static void run_batch_in_parts(struct attempt *attempt, const blasmux_call *call) {
    int64_t count = call->batch.count, half = (count + 1) / 2;
    if (count > 1 && count <= products_per_job(call) * MAX_JOBS &&
        workspace_for(call) <= attempt->limit) {
        run_in_one_go(attempt, call);
        return;
    }
    for (int64_t first = 0; first < count; first += half) {
        blasmux_call part = part_of_batch(*call, first, MIN(half, count - first));
        run(&part, attempt);
    }
}

static void run(const blasmux_call *call, void *context) {
    struct attempt *attempt = context;
    enum axis axis;
    if (!attempt->engine) {
        if (!attempt->is_strict)
            cpu_run_wide(call);
    } else if (is_batch(call)) {
        run_batch_in_parts(attempt, call);
    } else if (offload_must_split(call, attempt->limit, workspace_kept(attempt->device->operations),
                                  &axis)) {
        split_in_two(call, axis, run, attempt);
    } else {
        run_in_one_go(attempt, call);
    }
}

bool offload_supports(const struct device *device, const blasmux_call *call) {
    if (level_of(call) == 3) {
        const blasmux_call asked = call->routine == BLASMUX_GEMMTR ? gemm_around(call) : *call;
        return device_supports(device, &asked);
    }
    if (has_zero_increment(call) || !cpu_takes_whole(call))
        return false;
    blasmux_call on_device;
    round_trip_call(call, &on_device);
    return (has_trait(call, OPTIONAL) || library_is_right(&on_device)) &&
           device_supports(device, &on_device);
}

blasmux_status offload(struct device *device, const blasmux_call *call, bool is_strict) {
    struct attempt attempt = {.device = device, .is_strict = is_strict};
    attempt.limit = workspace_limit(&device->info, device->operations);
    struct engine *engine = NULL;
    blasmux_status status = engine_acquire(device, &engine);
    if (status == BLASMUX_NO_MEMORY) /* what was made is kept, and another process may let go */
        status = engine_acquire(device, &engine);
    attempt.engine = status == BLASMUX_OK ? engine : NULL;
    if (status == BLASMUX_OK && level_of(call) < 3)
        status = round_trip(engine, call, attempt.limit);
    if (status != BLASMUX_OK)
        give_up(&attempt, status);
    if (status == BLASMUX_OK && level_of(call) == 3) {
        attempt.threads = copy_threads();
        attempt.least_limit = MIN(SMALLEST_RETRY_BYTES,
                                  MIN(workspace_for(call), attempt.limit) / SMALLEST_RETRY_SHARE);
    }
    if (status != BLASMUX_OK || level_of(call) == 3)
        run(call, &attempt);
    if (attempt.engine)
        engine_release(attempt.engine);
    return attempt.status;
}
