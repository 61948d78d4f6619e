/* Computes with a conjugated matrix by conjugating the vectors and scalars around it. */
#include "call/conjugate.h"

#include "call/shape.h"
#include "cpu/vectors.h"
#include "report/message.h"

#include <stdlib.h>

/* Vectors up to this size, together, are copied without an allocation. */
enum { STACK_BYTES = 4096 };

static void conjugate_vector(blasmux_precision precision, int64_t length, blasmux_operand from,
                             blasmux_operand to) {
    vector_copy(precision, length, strided(first_element(from, length), precision),
                strided(first_element(to, length), precision), true);
}

blasmux_status run_conjugated(blasmux_call *call, blasmux_status (*run)(const blasmux_call *)) {
    const blasmux_call original = *call;
    const struct shape shapes[] = {shape_of(call, OPERAND_X), shape_of(call, OPERAND_Y)};
    size_t bytes =
        (size_t)(shapes[0].rows + shapes[1].rows) * blasmux_element_size(call->precision);
    _Alignas(64) char on_stack[STACK_BYTES];
    void *copies = bytes <= sizeof on_stack ? on_stack : malloc(bytes);
    if (!copies)
        return fail(BLASMUX_NO_MEMORY, "%s: no memory for a copy of the vectors", name_of(call));

    for (int i = 0; i < 2; i++) {
        blasmux_operand *copy = operand_in(call, OPERAND_X + i);
        *copy = (blasmux_operand){copies, i * shapes[0].rows, 1};
        if (is_read(call, &shapes[i]))
            conjugate_vector(call->precision, shapes[i].rows, operand_of(&original, OPERAND_X + i),
                             *copy);
    }
    call->alpha = conjugate_of(call->alpha);
    call->beta = conjugate_of(call->beta);
    blasmux_status status = run(call);
    for (int i = 0; i < 2 && status == BLASMUX_OK; i++)
        if (shapes[i].access == SCALED || shapes[i].access == INOUT)
            conjugate_vector(call->precision, shapes[i].rows, operand_of(call, OPERAND_X + i),
                             operand_of(&original, OPERAND_X + i));

    *call = original;
    if (copies != on_stack)
        free(copies);
    return status;
}
