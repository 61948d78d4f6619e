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
    bool has_prelude; /* job 0 streams most of a long k through the whole output */
};

/* `tile` is BLASMUX_TILE, or 0. */
void schedule_jobs(struct schedule *schedule, const blasmux_call *call, int64_t tile);

/* Part `index` of a range cut into `count` parts: as even as can be, or with edges that suit the
 * vendor's kernels. */
struct range share_of(struct range whole, int64_t index, int64_t count);
struct range panel_of(struct range whole, int64_t index, int64_t count);

#endif
