/* The block algorithms of level 3: any part of a call, written as smaller BLAS calls. Tiling, the
 * pipeline and recovery all rest on these, for operands on the host or on a device alike. */
#ifndef CALL_SPLIT_H
#define CALL_SPLIT_H

#include "call/shape.h"

/* A rectangle of the output, and which of its terms to add. trmm and trsm must add them all. */
struct tile {
    struct range rows, columns, depth;
};

typedef void call_visitor(const blasmux_call *call, void *context);

struct tile whole_tile(const blasmux_call *call);

/* Visits, in order, the calls that compute a tile. Beta applies to the tile whose depth begins at
 * 0. For trmm and trsm, tiles along the triangle must be taken in the order that runs_backward
 * says. */
void split_tile(const blasmux_call *call, struct tile tile, call_visitor *visit, void *context);

/* The same for a triangular output, by gemm alone: it also writes the tile's elements that lie
 * outside the triangle. */
void split_rectangle(const blasmux_call *call, struct tile tile, call_visitor *visit,
                     void *context);

/* Whether an in-place routine must start from the last row or column. */
bool runs_backward(const blasmux_call *call);

enum axis { ROWS, COLUMNS, DEPTH };

/* Of m, n and k; 0 if the routine lacks that size. */
static inline int64_t axis_length(const blasmux_call *call, enum axis axis) {
    const struct traits *traits = &TRAITS[call->routine];
    const int64_t lengths[] = {traits->has_m ? call->m : 0, call->n, traits->has_k ? call->k : 0};
    return lengths[axis];
}

static inline enum axis longest_axis(const blasmux_call *call) {
    enum axis axis = axis_length(call, ROWS) > axis_length(call, COLUMNS) ? ROWS : COLUMNS;
    return axis_length(call, DEPTH) > axis_length(call, axis) ? DEPTH : axis;
}

/* Visits calls that together do the whole call, cut in two along an axis of length 2 or more. */
void split_in_two(const blasmux_call *call, enum axis axis, call_visitor *visit, void *context);

/* The axis along which a routine's triangle runs. */
static inline enum axis triangle_axis(const blasmux_call *call) {
    return call->side == 'L' ? ROWS : COLUMNS;
}

#endif
