/* Views a batch's operands as matrices. */
#include "offload/batch.h"

#include "offload/plan.h"

bool batch_block(const blasmux_call *call, enum operand operand, struct block *block,
                 int64_t *columns_each) {
    *block = block_of(call, operand);
    struct shape *shape = &block->shape;
    int64_t step = batch_step(call, operand), stride = block->operand.stride;
    *columns_each = 0;
    if (step == 0)
        return true;
    if ((stride == shape->rows || shape->columns == 1) && step >= shape->rows * shape->columns) {
        shape->rows *= shape->columns; /* a dense product is one long column */
        shape->columns = 1;
        block->operand.stride = step;
    } else if (step != stride * shape->columns) {
        return false;
    }
    *columns_each = shape->columns;
    shape->columns *= call->batch.count;
    block->rows.end = shape->rows;
    block->columns.end = shape->columns;
    return true;
}

int64_t products_per_job(const blasmux_call *call) {
    /* Enough for the stages to overlap, even in a small batch. */
    enum { WANTED_JOBS = 8 };
    int64_t size = (int64_t)blasmux_element_size(call->precision), largest = 0;
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
        struct block block;
        int64_t columns_each = 0;
        if (!batch_block(call, operand, &block, &columns_each))
            return 0;
        largest = MAX(largest, mirror_stride(block.shape.rows, size) * columns_each * size);
    }
    largest = MAX(largest, 1);
    int64_t wanted = MAX(howmany(call->batch.count, WANTED_JOBS), SMALLEST_TRANSFER / largest);
    return MIN(wanted, LARGEST_TRANSFER / largest);
}
