/* The cost model. The formulas say how the work is organised; the probe finds their coefficients.
 */
#include "select/cost.h"

#include "cpu/cpu.h"
#include "offload/batch.h"
#include "offload/offload.h"
#include "select/small.h"

#include <math.h>

/* A recent core, and a mid-range card on PCIe 4 with full-rate doubles. The habits are rounded from
 * fits to OpenBLAS and cuBLAS. */
const struct rates BUILT_IN_RATES = {
    .start = 0.6,
    .cpu = {.flop = {1 / 100e9, 1 / 50e9, 1 / 100e9, 1 / 50e9},
            .byte = {1 / 13e9, 1 / 16e9, 1 / 17e9, 1 / 23e9},
            .overhead = 0.6e-6,
            .step = 15e-9,
            .flop_crowding = 0.035,
            .byte_crowding = 0.04,
            .cache = 1.7e6,
            .miss = 0.2,
            .far_byte = 0.35,
            .clearing = 4,
            .handover = 1,
            .syrk_rows = 16,
            .serial_flops = 20e6,
            /* call, flop, overhead, step, own, shared, output, right side, grain, edge */
            .habits = {[GEMM] = {{1, 1, 1, 1}, 1, 1.3, 1.2, 0.9, 0.2, 0.3, 1, 20, 10},
                       [GEMMTR] = {{1, 1, 1, 1}, 1, 2.5, 3, 2.8, 0.4, 0.3, 1, 90, 2},
                       [SYMM] = {{1, 1, 1, 1}, 1, 1.2, 2.5, 2.4, 0.3, 0.25, 1, 16, 8},
                       [SYRK] = {{1, 1, 1, 1}, 1, 3, 4, 0.7, 2, 0.3, 1, 8, 6},
                       [SYR2K] = {{1, 1, 1, 1}, 0.85, 0.6, 0.9, 1.5, 0.3, 0.3, 1, 6, 1},
                       [TRMM] = {{1, 1, 1, 1}, 1.1, 0.4, 0.8, 1.3, 0.25, 0.3, 2, 3, 20},
                       [TRSM] = {{1, 1, 1, 1}, 1.5, 0.4, 8, 0.6, 5, 5, 3.2, 5, 16}}},
    .device = {.flop = {1 / 15e12, 1 / 8e12, 1 / 15e12, 1 / 8e12},
               .overhead = 35e-6,
               .step = 55e-9,
               .link_byte = 1 / 24e9,
               .link_down = 1.1,
               .copy_byte = 1 / 14e9,
               .copy_down = 1.35,
               .merging = 0.2,
               .fill = {2.5e6, 0.4},
               .handover = {3e6, 1},
               /* flop, overhead, step, single step, ragged byte */
               .habits = {[GEMM] = {1.1, 1, 0.17, 1, 0.1},
                          [GEMMTR] = {1.5, 1.1, 0.15, 1, 0.9},
                          [SYMM] = {2, 1.1, 1.4, 1.2, 0.3},
                          [SYRK] = {1.2, 1, 0.4, 2, 0.4},
                          [SYR2K] = {1.3, 1.1, 0.6, 4.5, 1.2},
                          [TRMM] = {1.4, 1, 4, 1, 0.5},
                          [TRSM] = {1.5, 1, 6, 1, 0.6}}},
};

static enum family family_of(const blasmux_call *call) {
    switch (call->routine) {
    case BLASMUX_GEMM:
    case BLASMUX_GEMM_BATCH_STRIDED: return GEMM;
    case BLASMUX_GEMMTR: return GEMMTR;
    case BLASMUX_SYMM:
    case BLASMUX_HEMM: return SYMM;
    case BLASMUX_SYRK:
    case BLASMUX_HERK: return SYRK;
    case BLASMUX_TRMM: return TRMM;
    case BLASMUX_TRSM: return TRSM;
    default: return SYR2K;
    }
}

struct work {
    enum family family;
    double rows, columns, depth, flops;
    double a, b, output; /* bytes; in place, B is also the output */
};

static struct work work_of(const blasmux_call *call) {
    enum family family = family_of(call);
    double size = (double)blasmux_element_size(call->precision), depth = (double)depth_of(call);
    double rows = (double)output_rows(call), columns = (double)call->n;
    bool has_triangular_input = !TRAITS[call->routine].has_k;
    struct work work = {
        family,
        rows,
        columns,
        depth,
        flops_of(call),
        .a = size * depth * (has_triangular_input ? depth / 2 : rows),
        .b = family == SYRK ? 0 : size * columns * (has_triangular_input ? rows : depth),
        .output = size * rows * columns * (TRAITS[call->routine].has_m ? 1 : 0.5)};
    if (is_batch(call)) {
        double count = (double)call->batch.count;
        work.a *= call->batch.a ? count : 1;
        work.b *= call->batch.b ? count : 1;
        work.output *= count;
    }
    return work;
}

static double between(double least, double value, double most) {
    return MIN(MAX(value, least), most);
}

/* All of a few bytes, and no more than `limit` of many. */
static double first_of(double bytes, double limit) {
    return bytes * limit / (bytes + limit);
}

/* Two stages of a pipeline take longer than the slower one, and less than both in turn. */
static double overlapped(double first, double second) {
    return sqrt(first * first + second * second);
}

/* ---- The CPU --------------------------------------------------------------------------------- */

/* What falls to one thread of those that a call keeps busy. */
struct share {
    double threads;
    double flops, length; /* kernels waste their edge of this length */
    double own, shared;   /* bytes of input to pack */
};

/* gemm and symm share out the rows first, and then the columns. */
static struct share share_rectangle(const struct work *work, bool is_right, double grain,
                                    double allowed) {
    double down = between(1, work->rows / grain, allowed);
    double threads = between(down, work->columns / grain, allowed);
    return (struct share){threads, work->flops / threads, work->rows / down,
                          work->a / (is_right ? threads : down),
                          work->b / (is_right ? down : threads)};
}

static struct share share_out(const struct cpu_rates *rates, const blasmux_call *call,
                              const struct work *work, double allowed) {
    double grain = rates->habits[work->family].grain, order = work->columns;
    if (work->family == GEMM || work->family == SYMM)
        return share_rectangle(work, work->family == SYMM && call->side == 'R', grain, allowed);
    if (is_in_place(call)) { /* only the right-hand sides are independent */
        double sides = call->side == 'L' ? work->columns : work->rows;
        double threads = between(1, sides / grain, allowed);
        return (struct share){threads, work->flops / threads, work->depth, work->a,
                              work->b / threads};
    }
    if (work->family == SYRK) {
        double threads = order < allowed * rates->syrk_rows ? 1 : allowed;
        return (struct share){threads, work->flops / threads, order / threads, work->a / threads,
                              work->a / threads};
    }
    double threads = between(1, order / grain, allowed), inputs = work->a + work->b;
    if (work->family == SYR2K)
        return (struct share){threads, work->flops / threads, order / threads, inputs,
                              inputs / threads};
    /* gemmtr halves its triangle into ever smaller gemms, so a band along the diagonal is serial.
     */
    double serial = MIN(sqrt(rates->serial_flops / (2 * work->flops)), 1);
    return (struct share){threads, work->flops * (serial + (1 - serial) / allowed), order / threads,
                          work->a, inputs / threads};
}

/* The time to fetch operands that outgrow the shared cache. The probe's are seldom that large, so
 * it finds only the scale of this. */
static double far_seconds(const struct cpu_rates *rates, const blasmux_call *call, double threads) {
    const double shared_cache = 64e6, saturating_threads = 8;
    const struct work work = work_of(call);
    double all = work.a + work.b + work.output;
    return (all + work.output) * all / (all + shared_cache) * rates->far_byte *
           rates->byte[call->precision] * (1 / threads + 1 / saturating_threads);
}

double predict_cpu(const struct cpu_rates *rates, const blasmux_call *call, int threads) {
    if (call->routine == BLASMUX_GEMMTR && call->n <= GEMMTR_SQUARE) {
        const blasmux_call gemm = gemm_around(call);
        return predict_cpu(rates, &gemm, threads);
    }
    const struct work work = work_of(call);
    const struct cpu_habits *habits = &rates->habits[work.family];
    const struct share share = share_out(rates, call, &work, MAX(threads, 1));
    double helpers = share.threads - 1;

    double flops = share.flops * (1 + habits->edge / share.length);
    double computing =
        flops * habits->flop * rates->flop[call->precision] * (1 + helpers * rates->flop_crowding);

    bool is_right = call->side == 'R' && !TRAITS[call->routine].has_k;
    bool clears = is_zero(call->beta) && !is_in_place(call);
    double bytes =
        share.own * habits->own_byte * (is_right ? habits->right_side : 1) +
        share.shared * habits->shared_byte +
        work.output / share.threads * habits->output_byte * (1 + clears * rates->clearing);
    double all = work.a + work.b + work.output;
    double missed = all / (all + rates->cache * share.threads);
    double handed_over = first_of(work.output, rates->cache) * helpers / share.threads;
    double moving = rates->byte[call->precision] *
                    (bytes * (1 + missed * rates->miss) * (1 + helpers * rates->byte_crowding) +
                     handed_over * rates->handover);

    double waiting = share.threads * habits->overhead * rates->overhead +
                     MIN(helpers, 1) * work.depth * habits->step * rates->step;
    return (computing + moving + far_seconds(rates, call, share.threads) + waiting) *
           habits->call[call->precision];
}

double predict_cpu_batch(const struct cpu_rates *rates, const blasmux_call *call, int threads,
                         int sharers) {
    const blasmux_call product = part_of_batch(*call, 0, 1);
    double count = (double)call->batch.count;
    if (sharers == 1 && !is_small(&product))
        return count * predict_cpu(rates, &product, threads);
    /* No product sets any thread to work. */
    struct cpu_rates alone = *rates;
    alone.overhead = 0;
    double computing = count / sharers * predict_cpu(&alone, &product, 1) *
                       (1 + (sharers - 1) * rates->flop_crowding);
    /* Some threads compute while others wait for memory. */
    return overlapped(computing, far_seconds(rates, call, sharers)) + sharers * rates->overhead;
}

/* ---- A device -------------------------------------------------------------------------------- */

static bool shares_inputs(const blasmux_call *call) {
    return call->a.base && call->a.base == call->b.base && call->a.offset == call->b.offset;
}

double least_on_device(const struct device_rates *rates, const blasmux_call *call) {
    const struct work work = work_of(call);
    return rates->habits[work.family].overhead * rates->overhead +
           rates->link_byte * (MAX(work.a, work.b) + work.output * rates->link_down);
}

double predict_in_one_go(const struct device_rates *rates, const blasmux_call *call,
                         int copy_threads) {
    const struct work work = work_of(call);
    const struct device_habits *habits = &rates->habits[work.family];
    double up = shares_inputs(call) ? MAX(work.a, work.b) : work.a + work.b, down = work.output;
    bool merges = !is_zero(call->beta) && !is_in_place(call);

    double link = rates->link_byte * (up + down * rates->link_down);
    double copying = rates->copy_byte / copy_threads *
                     (up + down * rates->copy_down * (1 + merges * rates->merging));
    double handed_over = first_of(down, rates->handover.bytes) * (1 - 1.0 / copy_threads);
    double ramps = first_of(up, rates->fill.bytes) * rates->fill.penalty +
                   handed_over * rates->handover.penalty * (1 + merges * rates->merging);
    double ragged =
        first_of(TRAITS[call->routine].has_k ? down : work.a, 2 * rates->handover.bytes);
    double moving = overlapped(link, copying) + ramps * rates->copy_byte +
                    ragged * habits->ragged_byte * rates->link_byte;

    /* A chain of dependent steps keeps a device waiting, and only part of it overlaps anything. */
    double chain = work.depth * habits->step * rates->step *
                   (call->precision == BLASMUX_S ? habits->single_step : 1);
    double computing = work.flops * habits->flop * rates->flop[call->precision];
    return habits->overhead * rates->overhead + overlapped(moving, computing + chain) + chain / 2;
}

/* A batch streams through the device in jobs, however little memory there is. */
static double predict_device_batch(const struct device_rates *rates, const blasmux_call *call,
                                   struct device_limits limits) {
    /* Kernels fill whole tiles of this edge, and a launch is this share of a call's overhead. */
    const double tile = 32, launch = 0.2;
    double count = (double)call->batch.count, each_job = (double)products_per_job(call);
    if (each_job == 0) {
        const blasmux_call product = part_of_batch(*call, 0, 1);
        return count * predict_device(rates, &product, limits);
    }
    double padding = MAX(tile / (double)call->m, 1) * MAX(tile / (double)call->n, 1) - 1;
    double launches = limits.launches_each_product ? count : count / each_job;
    return overlapped(predict_in_one_go(rates, call, limits.copy_threads),
                      launches * launch * rates->overhead +
                          padding * flops_of(call) * rates->flop[call->precision]);
}

/* Follows the engine as it halves a call to fit. Each part pays for its own transfers. */
double predict_device(const struct device_rates *rates, const blasmux_call *call,
                      struct device_limits limits) {
    if (is_batch(call))
        return predict_device_batch(rates, call, limits);
    blasmux_call part = *call;
    enum axis axis;
    while (offload_must_split(&part, limits.workspace, limits.kept, &axis)) {
        int64_t *length = axis == ROWS ? &part.m : axis == COLUMNS ? &part.n : &part.k;
        *length = (*length + 1) / 2;
    }
    return predict_in_one_go(rates, &part, limits.copy_threads) * flops_of(call) / flops_of(&part);
}
