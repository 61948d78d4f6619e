/* Sees to it that there is an element behind the last one that the library is given. */
#include "cpu/overrun.h"

#include "call/shape.h"
#include "cpu/library.h"
#include "cpu/vectors.h"

#include <stdlib.h>

static void split_off_last(blasmux_operand *most, blasmux_operand *last, int64_t length) {
    if (most->stride < 0)
        most->offset -= most->stride;
    else
        last->offset += (length - 1) * most->stride;
    last->stride = 1;
}

static void run_last_apart(const blasmux_call *call) {
    blasmux_scalar values[2] = {ZERO, ZERO}; /* room for any precision */
    blasmux_call most = *call, last = *call;
    split_off_last(&most.x, &last.x, call->n);
    split_off_last(&most.y, &last.y, call->n);
    most.n--;
    most.result.base = &values[0];
    last.n = 1;
    last.result.base = &values[1];
    if (most.n > 0)
        library_call(&most);
    library_call(&last);
    if (call->routine == BLASMUX_ROTM)
        return;
    blasmux_scalar sum = load_scalar(call->precision, &values[0]);
    blasmux_scalar term = load_scalar(call->precision, &values[1]);
    store_scalar(call->precision, call->result.base,
                 (blasmux_scalar){sum.re + term.re, sum.im + term.im});
}

/* A strided vector stays strided, so that the library takes the same path and gives the same bits.
 */
static void run_on_longer_copies(const blasmux_call *call, enum operand operand,
                                 enum operand last) {
    if (operand > last) {
        library_call(call);
        return;
    }
    blasmux_precision precision = call->precision;
    blasmux_operand own = operand_of(call, operand);
    struct strided original = strided(first_element(own, call->n), precision);
    int64_t step = own.stride == 1 ? 1 : 2;
    struct strided copy = {calloc((size_t)((call->n + 1) * step), blasmux_element_size(precision)),
                           step};
    if (!copy.first) {
        library_call(call);
        return;
    }
    blasmux_call safe = *call;
    *operand_in(&safe, operand) = (blasmux_operand){copy.first, 0, step};
    vector_copy(precision, call->n, original, copy, false);
    run_on_longer_copies(&safe, operand + 1, last);
    if (shape_of(call, operand).access != IN)
        vector_copy(precision, call->n, copy, original, false);
    free(copy.first);
}

void run_without_overrun(const blasmux_call *call) {
    if (level_of(call) == 1)
        run_last_apart(call);
    else
        run_on_longer_copies(call, OPERAND_X,
                             call->routine == BLASMUX_HEMV ? OPERAND_Y : OPERAND_X);
}
