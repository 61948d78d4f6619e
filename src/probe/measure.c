/* Measures the rates of the cost model, with calls near the sizes at which the choice is close. */
#include "call/sample.h"
#include "cpu/cpu.h"
#include "offload/engine.h"
#include "offload/offload.h"
#include "platform/system.h"
#include "probe/probe.h"
#include "registry/settings.h"
#include "select/cost.h"

#include <math.h>

struct bench {
    struct device *device;
    struct engine *engine;
    int repeats;
    blasmux_status status;
};

typedef blasmux_status runner(struct bench *bench, const blasmux_call *call);

static blasmux_status on_cpu(struct bench *bench, const blasmux_call *call) {
    (void)bench;
    cpu_run(call);
    return BLASMUX_OK;
}

static blasmux_status from_host(struct bench *bench, const blasmux_call *call) {
    return offload(bench->device, call, true);
}

/* On whatever the workspace holds. */
static blasmux_status resident(struct bench *bench, const blasmux_call *call) {
    struct mirrors mirrors;
    mirror_operands(&mirrors, call);
    struct resources *own = &bench->engine->own;
    mirrors.call.a.base = mirrors.call.b.base = mirrors.call.c.base = own->workspace;
    blasmux_status status = device_compute(bench->device, own->lanes[0], &mirrors.call);
    return status == BLASMUX_OK ? engine_drain(bench->engine) : status;
}

/* The best of several runs after a first one, since disturbances only ever add time. */
static double time_of(struct bench *bench, runner *run, const blasmux_call *call) {
    double best = 1;
    for (int i = 0; i <= bench->repeats && bench->status == BLASMUX_OK; i++) {
        double start = seconds_now();
        bench->status = run(bench, call);
        double seconds = seconds_now() - start;
        best = i <= 1 ? seconds : MIN(best, seconds);
    }
    return best;
}

static double time_gemm(struct bench *bench, runner *run, blasmux_precision precision, int64_t m,
                        int64_t n, int64_t k) {
    blasmux_call call = on_scratch(sample_call(BLASMUX_GEMM, precision, m, n, k));
    return time_of(bench, run, &call);
}

static void measure_cpu(struct bench *bench, struct host_rates *host) {
    int64_t n = (int64_t)(200 * cbrt(host->threads)) / 16 * 16;
    for (blasmux_precision precision = 0; (int)precision < PRECISION_COUNT; precision++)
        host->flops[precision] = (blasmux_is_complex(precision) ? 8 : 2) * (double)(n * n * n) /
                                 time_gemm(bench, on_cpu, precision, n, n, n);
    host->overhead = time_gemm(bench, on_cpu, BLASMUX_D, 104, 104, 104) / 4;
    host->read = 8e6 / time_gemm(bench, on_cpu, BLASMUX_D, 1000, 4, 1000);
    host->write = 8e6 / time_gemm(bench, on_cpu, BLASMUX_D, 1000, 1000, 4);
    host->solve_share = 0.7;
}

blasmux_status measure_machine(struct device *device, struct rates *rates, bool is_thorough) {
    struct bench bench = {device, .repeats = is_thorough ? 15 : 2};
    *rates = BUILT_IN_RATES;
    int most = allowed_processors();
    for (int level = 0; level < THREAD_LEVELS; level++) {
        struct host_rates *host = &rates->host[level];
        host->threads = round(pow(most, level / (THREAD_LEVELS - 1.0)));
        registry_cpu()->table->cpu->set_threads((int)host->threads);
        host->copy = 8e6 / time_gemm(&bench, from_host, BLASMUX_S, 2000, 4, 1000);
        measure_cpu(&bench, host);
    }
    (void)resident;
    return bench.status;
}
