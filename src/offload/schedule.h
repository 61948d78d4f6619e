/* Cuts the output of a level-3 call into jobs, ordered so that the first ones need little input and
 * their results can come down while the rest is still going up. */
#ifndef OFFLOAD_SCHEDULE_H
#define OFFLOAD_SCHEDULE_H

#include "call/split.h"

/* Jobs alternate between compute queues, so that one fills the device as the other drains. */
enum { LANES = 2, MAX_PANELS = 64, MAX_JOBS = 2 * MAX_PANELS + 1 };

struct job {
    struct tile tile; /* finished, and fetched, if its depth reaches the end */
    int slices;       /* of the depth, computed one after another */
    int lane;         /* a job depends only on earlier ones in its lane, and on a prelude */
};

struct schedule {
    struct job jobs[MAX_JOBS];
    int count;
    bool has_prelude;   /* job 0 streams the first terms of every sum through the whole output */
    bool fills_corners; /* a triangular output is computed as whole rectangles, by gemm alone */
};

struct tiling {
    int64_t tile; /* BLASMUX_TILE, or 0 */
    bool is_wide; /* see device_wants_wide_tiles */
};

void schedule_jobs(struct schedule *schedule, const blasmux_call *call, struct tiling tiling);

/* Visits, in order, the calls that do a job. `call` is on the device's own copy of the output, so
 * they may write outside its triangle. */
void visit_job(const struct schedule *schedule, int index, const blasmux_call *call,
               call_visitor *visit, void *context);

/* Part `index` of a range cut into `count` parts: as even as can be, or with edges that suit the
 * vendor's kernels. */
struct range share_of(struct range whole, int64_t index, int64_t count);
struct range panel_of(struct range whole, int64_t index, int64_t count);

#endif
