/* The plan for a level-3 call that fits on the device: what to send, compute and fetch, in order.
 * Planning is pure. It depends on its arguments alone, so that a repeated call gives the same bits.
 */
#ifndef OFFLOAD_PLAN_H
#define OFFLOAD_PLAN_H

#include "offload/mirror.h"
#include "offload/schedule.h"

enum { NO_JOB = -1 };

/* A rectangle of a mirror that crosses the link as one copy. */
struct transfer {
    const struct mirror *mirror;
    struct range rows, columns;
    int job; /* that it belongs to, or NO_JOB */
};

/* One call on the device, on operands inside the workspace. */
struct step {
    blasmux_call call;
    size_t uploads_before; /* how many uploads must have been queued */
    int job;
};

struct transfers {
    struct transfer *items;
    size_t count, capacity;
};

struct plan {
    blasmux_call call;
    struct mirrors mirrors;
    struct schedule schedule;
    int64_t products_per_job; /* in a batch */
    size_t transfer_bytes;    /* no transfer's image is larger */
    struct transfers uploads, downloads;
    struct transfers requests; /* the rectangles that the uploads cover */
    struct step *steps;
    size_t step_count, step_capacity;
    bool ran_out_of_memory;
};

/* The size of one staging slot. Larger copies leave the link idle for longer at both ends of a
 * call, and smaller ones cost more driver calls. */
enum { LARGEST_TRANSFER = 2 << 20, SMALLEST_TRANSFER = 256 << 10 };

/* Fills a plan, which starts as zeros and may be reused. Returns false if the host is out of
 * memory. */
bool plan_make(struct plan *plan, const blasmux_call *call, struct tiling tiling);
/* The same for a bare copy of one mirror. */
bool plan_copy(struct plan *plan, const struct mirror *mirror, bool is_upload);
void plan_free(struct plan *plan);

/* The distance between the columns of a transfer's image in a staging slot, in elements. */
int64_t image_stride(const struct transfer *transfer);

/* Visits the calls on host memory that finish the job when only the first `written` downloads have
 * reached the caller's output. */
void plan_remainder(const struct plan *plan, size_t written, call_visitor *visit, void *context);

#endif
