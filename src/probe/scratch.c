/* Operands for the probe's calls. */
#include "call/shape.h"
#include "probe/probe.h"

#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>

/* A prime number of values, so that the pattern lines up with no matrix. */
enum { PERIOD = 4099 };

static char *reserve(size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    char *memory = aligned_alloc(HUGE_PAGE, bytes);
    if (!memory)
        err(EXIT_FAILURE, "operands");
    madvise(memory, bytes, MADV_HUGEPAGE); /* page faults would take longer than the measuring */
    return memory;
}

struct scratch scratch_for(blasmux_precision precision, size_t input_bytes) {
    static char *inputs[2], *output;
    static size_t filled[2];
    int wide = blasmux_is_double(precision);
    size_t size = blasmux_element_size(real_precision(precision)), period = PERIOD * size;
    if (!output)
        output = reserve(SCRATCH_BYTES);
    if (!inputs[wide]) {
        inputs[wide] = reserve(2 * (size_t)SCRATCH_BYTES);
        unsigned short seed[3] = {1, 2, 3};
        for (; filled[wide] < period; filled[wide] += size)
            store_scalar(real_precision(precision), inputs[wide] + filled[wide],
                         (blasmux_scalar){(double)(nrand48(seed) % 5 - 2), 0});
    }
    for (; filled[wide] < input_bytes; filled[wide] += period)
        memcpy(inputs[wide] + filled[wide], inputs[wide], period);
    return (struct scratch){inputs[wide], output};
}

static void *identity(const blasmux_call *call) {
    static char *matrix;
    size_t size = blasmux_element_size(call->precision), order = (size_t)call->a.stride;
    free(matrix);
    if (!(matrix = calloc(order * order, size)))
        err(EXIT_FAILURE, "operands");
    for (size_t i = 0; i < order; i++)
        store_scalar(call->precision, matrix + i * (order + 1) * size, ONE);
    return matrix;
}

blasmux_call on_scratch(blasmux_call call) {
    struct shape a = shape_of(&call, OPERAND_A), b = shape_of(&call, OPERAND_B);
    size_t size = blasmux_element_size(call.precision);
    /* B overlaps A but does not start with it, or the engine would send the two as one. */
    size_t shift = 64 * size;
    size_t bytes = (size_t)MAX(a.rows * a.columns, b.rows * b.columns) * size;
    struct scratch scratch = scratch_for(call.precision, bytes + shift);
    call.a.base = scratch.inputs;
    call.b.base = scratch.inputs + shift;
    call.c.base = scratch.output;
    if (is_in_place(&call)) {
        call.a.base = identity(&call);
        call.b.base = memcpy(scratch.output, scratch.inputs, (size_t)(b.rows * b.columns) * size);
    }
    return call;
}
