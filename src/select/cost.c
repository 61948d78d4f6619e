/* The cost model. */
#include "select/cost.h"

#include "offload/mirror.h"
#include "offload/offload.h"

#include <math.h>

/* A recent desktop or server core, and a mid-range card on PCIe 4 with full-rate doubles. */
#define HOST(n, scale)                                                                             \
    {                                                                                              \
        n, {80e9 * (scale), 40e9 * (scale), 80e9 * (scale), 40e9 * (scale)}, 2e-6 * (n),           \
            8e9 * (scale), 8e9 * (scale), 0.7, 40e9 * (n) / ((n) + 3)                              \
    }
const struct rates BUILT_IN_RATES = {
    .start = 0.6,
    .overhead = 80e-6,
    .link = 24e9,
    .flops = {15e12, 8e12, 15e12, 8e12},
    .solve_step = 0.3e-6,
    .host = {HOST(1, 1), HOST(2, 1.9), HOST(8, 7), HOST(16, 12), HOST(64, 32)},
};

static double blend(double low, double high, double share) {
    return 1 / ((1 - share) / low + share / high);
}

struct host_rates host_rates_at(const struct rates *rates, int threads) {
    const struct host_rates *high = rates->host;
    while (high < rates->host + THREAD_LEVELS - 1 && high->threads < threads)
        high++;
    if (high == rates->host || high->threads <= threads)
        return *high;
    /* The time that each rate stands for is taken to be linear in 1 / threads. */
    const struct host_rates *low = high - 1;
    double share = (1 / low->threads - 1.0 / threads) / (1 / low->threads - 1 / high->threads);
    struct host_rates between;
    for (size_t i = 0; i < sizeof between / sizeof(double); i++)
        ((double *)&between)[i] = blend(((const double *)low)[i], ((const double *)high)[i], share);
    return between;
}

struct traffic {
    double in, out; /* bytes */
};

static struct traffic traffic_of(const struct mirrors *mirrors) {
    struct traffic traffic = {0, 0};
    for (int i = 0; i < mirrors->count; i++) {
        const struct block *host = &mirrors->items[i].host;
        double bytes = element_count(&host->shape) * (double)blasmux_element_size(host->precision);
        traffic.in += host->shape.access != SCALED ? bytes : 0;
        traffic.out += host->shape.access != IN ? bytes : 0;
    }
    return traffic;
}

double predict_cpu(const struct rates *rates, const blasmux_call *call, int threads) {
    struct host_rates host = host_rates_at(rates, threads);
    struct mirrors mirrors;
    mirror_operands(&mirrors, call);
    struct traffic traffic = traffic_of(&mirrors);
    double flops =
        host.flops[call->precision] * (call->routine == BLASMUX_TRSM ? host.solve_share : 1);
    return host.overhead + flops_of(call) / flops + traffic.in / host.read +
           traffic.out / host.write;
}

static double predict_in_one_go(const struct rates *rates, const blasmux_call *call, double copy) {
    struct mirrors mirrors;
    mirror_operands(&mirrors, call);
    struct traffic traffic = traffic_of(&mirrors);
    double compute = flops_of(call) / rates->flops[call->precision];
    if (call->routine == BLASMUX_TRSM)
        compute += rates->solve_step * (double)depth_of(call);
    double host = (traffic.in + traffic.out) / copy;
    double up = traffic.in / rates->link, down = traffic.out / rates->link;
    double longest = MAX(MAX(host, compute), MAX(up, down));
    double stages = MIN(1 + (traffic.in + traffic.out) / (1 << 20), 12);
    return rates->overhead + longest + (host + compute + up + down - longest) / stages;
}

double predict_device(const struct rates *rates, const blasmux_call *call,
                      struct device_limits limits) {
    double copy = host_rates_at(rates, limits.copy_threads).copy;
    blasmux_call part = *call;
    enum axis axis;
    while (offload_must_split(&part, limits.workspace, limits.kept, &axis)) {
        int64_t *length = axis == ROWS ? &part.m : axis == COLUMNS ? &part.n : &part.k;
        *length = (*length + 1) / 2;
    }
    return predict_in_one_go(rates, &part, copy) * flops_of(call) / flops_of(&part);
}
