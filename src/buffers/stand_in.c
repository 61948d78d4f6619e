/* The round trip to the CPU, for whatever a back end declines. */
#include "buffers/stand_in.h"

#include "buffers/objects.h"
#include "call/dispatch.h"
#include "call/normalise.h"
#include "call/shape.h"
#include "cpu/library.h"
#include "cpu/wide.h"
#include "report/message.h"

#include <stdlib.h>

/* An operand's dense copy on the host, and how to move it. */
struct visitor {
    blasmux_copy copy;
    bool is_written;
};

/* A vector keeps its direction, and one with an increment of 0 is a single element. */
static blasmux_copy dense_copy(blasmux_operand *operand, const struct shape *shape, size_t size) {
    int64_t run = shape->rows, runs = shape->columns, stride = operand->stride, host_stride = run;
    if (shape->form == VECTOR) {
        host_stride = (stride > 0) - (stride < 0);
        runs = stride == 0 ? 1 : run;
        run = 1;
        stride = llabs(stride);
    }
    if (runs == 1 || stride == run) {
        stride = run *= runs;
        runs = 1;
    }
    blasmux_copy copy = {NULL,
                         (size_t)run * size,
                         operand->base,
                         (size_t)operand->offset * size,
                         (size_t)stride * size,
                         (size_t)run * size,
                         (size_t)runs};
    *operand = (blasmux_operand){NULL, 0, host_stride};
    return copy;
}

static bool takes_part(const blasmux_call *call, const struct shape *shape, enum operand operand) {
    return shape->access != UNUSED && (!is_trivial(call) || operand == OPERAND_RESULT ||
                                       (scales_output(call) && operand == scaled_operand(call)));
}

/* Outputs are fetched too, since a routine may own only some of their elements. */
static blasmux_status fetch(blasmux_queue *queue, blasmux_call *call, struct visitor *visitors) {
    const blasmux_call original = *call;
    blasmux_status status = BLASMUX_OK;
    for (enum operand index = 0; index < OPERAND_COUNT && status == BLASMUX_OK; index++) {
        struct shape shape = shape_of(&original, index);
        if (!takes_part(&original, &shape, index))
            continue;
        blasmux_operand *operand = operand_in(call, index);
        blasmux_copy copy = dense_copy(
            operand, &shape, blasmux_element_size(stored_precision(&shape, call->precision)));
        if (!(operand->base = copy.host = malloc(copy.width * copy.count)))
            return fail(BLASMUX_NO_MEMORY, "%s: no host memory for a copy of an operand",
                        name_of(call));
        visitors[index] = (struct visitor){copy, shape.access != IN};
        status = queue->owner.device->operations->download(queue->handle, &copy);
    }
    return status;
}

static blasmux_status on_copies(blasmux_queue *queue, blasmux_call call, bool is_conjugated) {
    struct visitor visitors[OPERAND_COUNT] = {0};
    if (call.routine == BLASMUX_IMATCOPY) /* the two copies are apart */
        call.routine = BLASMUX_OMATCOPY;
    blasmux_status status = finish_after(queue, fetch(queue, &call, visitors));
    if (status == BLASMUX_OK)
        status = settle_or_run(&call, is_conjugated, cpu_run_wide);
    for (int i = 0; i < OPERAND_COUNT && status == BLASMUX_OK; i++)
        if (visitors[i].is_written)
            status = queue->owner.device->operations->upload(queue->handle, &visitors[i].copy);
    status = finish_after(queue, status);
    for (int i = 0; i < OPERAND_COUNT; i++)
        free(visitors[i].copy.host);
    return status;
}

blasmux_status stand_in(blasmux_queue *queue, blasmux_call *call, bool is_conjugated) {
    struct shape result = shape_of(call, OPERAND_RESULT);
    if (is_empty(call) && result.access == UNUSED)
        return BLASMUX_OK;
    blasmux_status status = library_require();
    if (status != BLASMUX_OK)
        return status;
    if (is_cpu(queue->owner.device)) {
        if (result.access != UNUSED)
            call->result = (blasmux_operand){
                address_of(call->result, stored_precision(&result, call->precision)), 0, 0};
        return settle_or_run(call, is_conjugated, cpu_run_wide);
    }
    if (!is_batch(call))
        return on_copies(queue, *call, is_conjugated);
    for (int64_t i = 0; i < call->batch.count && status == BLASMUX_OK; i++)
        status = on_copies(queue, part_of_batch(*call, i, 1), false);
    return status;
}
