/* The routines that the core computes itself, or builds from others in the CPU library. */
#include "cpu/cpu.h"

#include "call/split.h"
#include "cpu/batch.h"
#include "cpu/blocks.h"
#include "cpu/matrix_copy.h"
#include "cpu/scale.h"
#include "cpu/small.h"
#include "report/message.h"

/* The order of the elements is no matter, and an increment of 0 repeats the first. */
static void norm(const blasmux_call *call) {
    blasmux_call forward = *call;
    bool repeats = call->x.stride == 0;
    forward.n = repeats ? 1 : call->n;
    forward.x.stride = repeats ? 1 : -call->x.stride;
    library_call(&forward);
    if (repeats) {
        blasmux_scalar factor = {sqrt((double)call->n), 0};
        vector_scale(real_precision(call->precision), 1, factor,
                     (struct strided){call->result.base, 1});
    }
}

static void scale_and_add(const blasmux_call *call) {
    blasmux_call axpy = *call;
    axpy.routine = BLASMUX_AXPY;
    operand_scale(call, OPERAND_Y, shape_of(call, OPERAND_Y), call->beta);
    library_call(&axpy);
}

static void visit_on_cpu(const blasmux_call *call, void *context) {
    (void)context;
    cpu_run(call);
}

/* Halves the triangle until a full square product on the stack wastes little. */
static void triangle_of_product(const blasmux_call *call) {
    if (call->n > GEMMTR_SQUARE) {
        split_in_two(call, COLUMNS, visit_on_cpu, NULL);
        return;
    }
    _Alignas(64) blasmux_scalar square[GEMMTR_SQUARE * GEMMTR_SQUARE];
    blasmux_call gemm = gemm_around(call);
    gemm.beta = ZERO;
    gemm.c = (blasmux_operand){square, 0, call->n};
    library_call(&gemm);
    struct block c = block_of(call, OPERAND_C);
    block_merge(&c, (struct image){(char *)square, call->n}, call->beta, false);
}

void cpu_run(const blasmux_call *call) {
    if (!is_batch(call) && small_is_chosen(call)) {
        small_compute(call);
        return;
    }
    if (suits_library(call)) {
        library_call(call);
        return;
    }
    if (runs_in_loop(call))
        return;
    switch (call->routine) {
    case BLASMUX_NRM2: norm(call); break;
    case BLASMUX_AXPBY: scale_and_add(call); break;
    case BLASMUX_OMATCOPY: copy_matrix(call); break;
    case BLASMUX_IMATCOPY:
        if (copy_matrix_in_place(call) != BLASMUX_OK)
            exit_with_message();
        break;
    case BLASMUX_GEMMTR: triangle_of_product(call); break;
    case BLASMUX_GEMM_BATCH_STRIDED: run_batch(call); break;
    default: run_without_overrun(call);
    }
}
