/* Operands for the probe's calls. */
#include "call/shape.h"
#include "probe/probe.h"

#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>

/* A prime number of values, so that the pattern lines up with no matrix. */
enum { PERIOD = 4099 };

enum { SCRATCH_BYTES = 40 << 20, HUGE_PAGE = 2 << 20, CACHE_LINE = 64 };

struct scratch {
    char *inputs, *output;
};

static char *reserve(size_t bytes) {
    char *memory = aligned_alloc(HUGE_PAGE, bytes);
    if (!memory)
        err(EXIT_FAILURE, "operands");
    madvise(memory, bytes, MADV_HUGEPAGE); /* page faults would take longer than the measuring */
    return memory;
}

static struct scratch scratch_for(blasmux_precision precision, size_t input_bytes) {
    static char *inputs[2], *output;
    static size_t filled[2];
    int wide = blasmux_is_double(precision);
    size_t size = blasmux_element_size(real_precision(precision)), period = PERIOD * size;
    if (!output)
        output = reserve(SCRATCH_BYTES);
    if (!inputs[wide]) {
        inputs[wide] = reserve(2 * (size_t)SCRATCH_BYTES + HUGE_PAGE);
        unsigned short seed[3] = {1, 2, 3};
        for (; filled[wide] < period; filled[wide] += size)
            store_scalar(real_precision(precision), inputs[wide] + filled[wide],
                         (blasmux_scalar){(double)(nrand48(seed) % 5 - 2), 0});
    }
    for (; filled[wide] < input_bytes; filled[wide] += period)
        memcpy(inputs[wide] + filled[wide], inputs[wide], period);
    return (struct scratch){inputs[wide], output};
}

static size_t bytes_of(const blasmux_call *call, enum operand operand) {
    struct shape shape = shape_of(call, operand);
    return (size_t)(shape.rows * shape.columns) * blasmux_element_size(call->precision);
}

static size_t largest_operand(const blasmux_call *call) {
    size_t a = bytes_of(call, OPERAND_A), b = bytes_of(call, OPERAND_B);
    return MAX(MAX(a, b), bytes_of(call, OPERAND_C));
}

bool fits_scratch(const blasmux_call *call) {
    return largest_operand(call) <= SCRATCH_BYTES;
}

blasmux_call on_scratch(blasmux_call call) {
    /* B follows A, so that the two share no cache lines. */
    size_t a_bytes = roundup(bytes_of(&call, OPERAND_A), CACHE_LINE);
    struct scratch scratch = scratch_for(call.precision, a_bytes + bytes_of(&call, OPERAND_B));
    call.a.base = scratch.inputs;
    call.b.base = scratch.inputs + a_bytes;
    operand_in(&call, output_of(&call))->base = scratch.output;
    return call;
}

void refill_output(const blasmux_call *call) {
    enum operand output = output_of(call);
    enum { FILLER = 0x3f }; /* an ordinary number in any precision; some libraries skip zeros */
    memset(operand_of(call, output).base, FILLER, bytes_of(call, output));
}
