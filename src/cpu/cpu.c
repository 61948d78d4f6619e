/* The routines that the core computes itself, or builds from others in the CPU library. */
#include "cpu/cpu.h"

#include "call/split.h"
#include "cpu/batch.h"
#include "cpu/blocks.h"
#include "cpu/matrix_copy.h"
#include "cpu/overrun.h"
#include "cpu/rotation.h"
#include "cpu/small.h"
#include "cpu/vectors.h"
#include "report/message.h"

static void scale(const blasmux_call *call) {
    struct strided x = strided(call->x, call->precision);
    vector_multiply(call->precision, call->n, call->alpha, x, x, false);
    if (call->routine != BLASMUX_SCAL || !blasmux_is_complex(call->precision))
        return;
    /* A complex product spreads a NaN from either part of an element to both. */
    blasmux_operand element = call->x;
    for (int64_t i = 0; i < call->n; i++, element.offset += element.stride) {
        void *address = address_of(element, call->precision);
        blasmux_scalar value = load_scalar(call->precision, address);
        if (isnan(value.re) || isnan(value.im))
            store_scalar(call->precision, address, (blasmux_scalar){NAN, NAN});
    }
}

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

static double dot_in_double(const blasmux_call *call) {
    enum { LANES = 8 };
    const float *x = address_of(first_element(call->x, call->n), BLASMUX_S);
    const float *y = address_of(first_element(call->y, call->n), BLASMUX_S);
    double sum = 0;
    int64_t done = 0;
    if (call->x.stride == 1 && call->y.stride == 1 && call->n >= LANES) {
        double sums[LANES] = {0};
        for (; done + LANES <= call->n; done += LANES)
            for (int lane = 0; lane < LANES; lane++)
                sums[lane] += (double)x[done + lane] * y[done + lane];
        for (int lane = 0; lane < LANES; lane++)
            sum += sums[lane];
    }
    for (; done < call->n; done++)
        sum += (double)x[done * call->x.stride] * y[done * call->y.stride];
    return sum;
}

static void scale_and_add(const blasmux_call *call) {
    blasmux_call axpy = *call;
    axpy.routine = BLASMUX_AXPY;
    struct block y = block_of(call, OPERAND_Y);
    block_scale(&y, call->beta);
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

static void sum_of_parts(const blasmux_call *call) {
    blasmux_scalar z = load_scalar(call->precision, address_of(call->x, call->precision));
    store_scalar(real_precision(call->precision), call->result.base,
                 (blasmux_scalar){fabs(z.re) + fabs(z.im), 0});
}

void cpu_run(const blasmux_call *call) {
    if (!is_batch(call) && small_is_chosen(call)) {
        small_compute(call);
        return;
    }
    if (library_overruns(call)) {
        run_without_overrun(call);
        return;
    }
    if (library_is_right(call)) {
        library_call(call);
        return;
    }
    switch (call->routine) {
    case BLASMUX_ROTG: generate_rotation(call); break;
    case BLASMUX_NRM2: norm(call); break;
    case BLASMUX_DSDOT: *(double *)call->result.base = dot_in_double(call); break;
    case BLASMUX_SDSDOT:
        *(float *)call->result.base = (float)(call->alpha.re + dot_in_double(call));
        break;
    case BLASMUX_CABS1: sum_of_parts(call); break;
    case BLASMUX_AXPBY: scale_and_add(call); break;
    case BLASMUX_OMATCOPY: copy_matrix(call); break;
    case BLASMUX_IMATCOPY:
        if (copy_matrix_in_place(call) != BLASMUX_OK)
            exit_with_message();
        break;
    case BLASMUX_GEMMTR: triangle_of_product(call); break;
    case BLASMUX_GEMM_BATCH_STRIDED: run_batch(call); break;
    default: scale(call);
    }
}
