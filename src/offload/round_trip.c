/* This road is never the fast one. It exists so that a named back end gets every call it can do. */
#include "offload/round_trip.h"

#include "report/message.h"

#include <stdlib.h>

size_t round_trip_call(const blasmux_call *call, blasmux_call *on_device) {
    size_t bytes = 0;
    *on_device = *call;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        struct block block = block_of(call, operand);
        if (block.shape.access == UNUSED)
            continue;
        size_t size = blasmux_element_size(block.precision);
        *operand_in(on_device, operand) = (blasmux_operand){
            NULL, (int64_t)(bytes / size), block.shape.form >= GENERAL ? block.shape.rows : 1};
        bytes +=
            roundup((size_t)(block.shape.rows * block.shape.columns) * size, WORKSPACE_ALIGNMENT);
    }
    return bytes;
}

static void move_operands(const blasmux_call *call, const blasmux_call *on_device, char *copy,
                          enum direction direction) {
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        struct block block = block_of(call, operand);
        enum access access = block.shape.access;
        blasmux_operand place = {copy, operand_of(on_device, operand).offset, block.shape.rows};
        struct image image = {address_of(place, block.precision), place.stride};
        if (direction == UP && is_read(call, &block.shape))
            block_pack(&block, image, false);
        else if (direction == DOWN && access != UNUSED && access != IN)
            block_merge(&block, image, ZERO, false);
    }
}

blasmux_status round_trip(struct engine *engine, const blasmux_call *call, size_t limit) {
    blasmux_call on_device;
    size_t bytes = round_trip_call(call, &on_device);
    char *host = bytes <= limit ? calloc(1, bytes) : NULL;
    if (!host)
        return fail(BLASMUX_NO_MEMORY, "no room for the %zu bytes of %s", bytes, name_of(call));
    move_operands(call, &on_device, host, UP);

    const blasmux_device_operations *operations = engine->device->operations;
    void *queue = engine->own.lanes[0];
    blasmux_status status = engine_reserve(engine, bytes, limit);
    blasmux_copy copy = {host, bytes, engine->own.workspace, 0, bytes, bytes, 1};
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        operand_in(&on_device, operand)->base = copy.memory;
    if (status == BLASMUX_OK)
        status = operations->upload(queue, &copy);
    if (status == BLASMUX_OK)
        status = device_compute(engine->device, queue, &on_device, NULL);
    if (status == BLASMUX_OK)
        status = operations->download(queue, &copy);
    blasmux_status finished = operations->finish(queue);
    if (finished != BLASMUX_OK)
        status = finished;
    if (status == BLASMUX_OK)
        move_operands(call, &on_device, host, DOWN);
    free(host);
    return status;
}
