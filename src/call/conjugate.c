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

/* Each vector becomes a matrix of one row, whose leading dimension is the increment. Transposing
 * the equation turns the conjugate of A into its conjugate transpose, which level 3 has. */
bool conjugated_as_level_3(const blasmux_call *call, blasmux_call *product) {
    if (call->x.stride < 1 || (shape_of(call, OPERAND_Y).access != UNUSED && call->y.stride < 1))
        return false;
    blasmux_call row = {.precision = call->precision,
                        .layout = 'C',
                        .uplo = call->uplo,
                        .n = call->n,
                        .alpha = call->alpha,
                        .beta = call->beta};
    switch (call->routine) {
    case BLASMUX_GEMV:
        row.routine = BLASMUX_GEMM;
        row.transa = 'N', row.transb = 'C';
        row.m = 1, row.n = call->m, row.k = call->n;
        row.a = call->x, row.b = call->a, row.c = call->y;
        break;
    case BLASMUX_HEMV:
        row.routine = BLASMUX_HEMM;
        row.side = 'R', row.m = 1;
        row.a = call->a, row.b = call->x, row.c = call->y;
        break;
    case BLASMUX_TRMV:
    case BLASMUX_TRSV:
        row.routine = call->routine == BLASMUX_TRMV ? BLASMUX_TRMM : BLASMUX_TRSM;
        row.side = 'R', row.transa = 'C', row.diag = call->diag;
        row.m = 1, row.alpha = ONE;
        row.a = call->a, row.b = call->x;
        break;
    case BLASMUX_GERC:
    case BLASMUX_HER:
    case BLASMUX_HER2:
        row.routine = call->routine == BLASMUX_GERC  ? BLASMUX_GEMM
                      : call->routine == BLASMUX_HER ? BLASMUX_HERK
                                                     : BLASMUX_HER2K;
        row.transa = 'C', row.transb = row.routine == BLASMUX_GEMM ? 'N' : 0;
        row.m = call->m, row.k = 1;
        row.alpha = conjugate_of(call->alpha), row.beta = ONE;
        row.a = call->x, row.b = call->y, row.c = call->a;
        break;
    default: return false;
    }
    *product = row;
    return true;
}
