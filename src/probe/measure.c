/* Times seeded random calls, on the device and on the CPU, for the cost model to be fitted to. The
 * clock decides how many, so a slow machine takes no longer than a fast one. */
#include "call/sample.h"
#include "cpu/cpu.h"
#include "offload/engine.h"
#include "offload/offload.h"
#include "platform/system.h"
#include "probe/fit.h"
#include "probe/probe.h"
#include "registry/settings.h"
#include "report/message.h"
#include "select/cost.h"
#include "select/small.h"

#include <math.h>
#include <stdlib.h>

struct effort {
    double deadline; /* in seconds from the probe's start, by which the random calls should end */
    double least_seconds, most_seconds; /* to spend on them all the same */
    double longest_call;                /* in seconds */
    int least_samples;                  /* at each thread count, even if the time is up */
    int runs;                           /* of each call */
};

static const struct effort QUICK = {1.6, 0.45, 1.1, 2e-3, 4, 4},
                           THOROUGH = {0, 10, 10, 8e-3, 20, 6};

enum { MOST_SAMPLES = 4096, SMALLEST_SIZE = 8, LARGEST_SIZE = 8192 };

/* The device has fewer rates to find than the CPU. */
#define DEVICE_SHARE 0.45

/* The share of the effort that goes to 1 thread, 2, an intermediate number, and all. */
static const double LEVEL_SHARES[] = {0.1, 0.3, 0.15, 0.45};

enum place { ON_CPU, ON_DEVICE, RESIDENT };

struct bench {
    struct device *device;
    struct rates *rates;
    const struct effort *effort;
    blasmux_status status;
    struct samples samples;
    unsigned short seed[3];
    double slowness; /* of the latest samples, against their predictions */
    double seconds_allowed, seconds_spent;
};

/* ---- Timing ---------------------------------------------------------------------------------- */

/* On the operands that the same call has just left in the workspace. */
static blasmux_status run_resident(struct device *device, const blasmux_call *call) {
    struct engine *engine = NULL;
    blasmux_status status = engine_acquire(device, &engine);
    if (status != BLASMUX_OK)
        return status;
    struct mirrors mirrors;
    mirror_operands(&mirrors, call);
    mirrors.call.a.base = mirrors.call.b.base = mirrors.call.c.base = engine->own.workspace;
    status = engine->own.workspace_bytes >= mirrors.bytes
                 ? device_compute(device, engine->own.lanes[0], &mirrors.call, NULL)
                 : fail(BLASMUX_NO_MEMORY, "%s is too full to be measured", device->info.name);
    if (status == BLASMUX_OK)
        status = engine_drain(engine);
    engine_release(engine);
    return status;
}

/* The least of several runs, since disturbances only ever add time. The first may load a kernel. */
static double time_of(struct bench *bench, enum place place, const blasmux_call *call) {
    double least = INFINITY;
    for (int run = 0; run < bench->effort->runs && bench->status == BLASMUX_OK; run++) {
        if (run >= 2 && least > bench->effort->longest_call / 4)
            break;
        if (place != RESIDENT)
            refill_output(call);
        double start = seconds_now();
        if (place == ON_CPU)
            cpu_run(call);
        else
            bench->status = place == RESIDENT ? run_resident(bench->device, call)
                                              : offload(bench->device, call, true);
        least = fmin(least, seconds_now() - start);
    }
    return fmax(least, 1e-7); /* for a coarse clock */
}

static double predict(const struct bench *bench, enum place place, const blasmux_call *call,
                      int threads) {
    return place == ON_CPU ? predict_cpu(&bench->rates->cpu, call, threads)
                           : predict_in_one_go(&bench->rates->device, call, MAX(threads, 1));
}

static double take_sample(struct bench *bench, enum place place, const blasmux_call *call) {
    announce("timing %s on %s", name_of(call),
             place == ON_CPU ? "the CPU" : bench->device->info.name);
    struct sample sample = {*call, place == ON_CPU ? library_threads() : copy_threads(),
                            time_of(bench, place, call)};
    bench->samples.items[bench->samples.count++] = sample;
    bench->slowness =
        sqrt(bench->slowness * sample.seconds / predict(bench, place, call, sample.threads));
    return sample.seconds;
}

static bool fits(const struct bench *bench, const blasmux_call *call) {
    const struct device *device = bench->device;
    size_t limit = workspace_limit(&device->info, device->operations);
    enum axis axis;
    return fits_scratch(call) && !offload_must_split(call, limit, limit, &axis);
}

/* ---- The device's arithmetic, which transfers hide in any call that is quick ----------------- */

static void measure_arithmetic(struct bench *bench, blasmux_precision precision) {
    enum { FIRST_SIZE = 96 };
    double seconds_before = 0, flops_before = 0;
    for (int64_t n = FIRST_SIZE; bench->status == BLASMUX_OK; n *= 2) {
        blasmux_call gemm = sample_call(BLASMUX_GEMM, precision, n, n, n);
        if (!offload_supports(bench->device, &gemm) || !fits(bench, &gemm))
            return;
        gemm = on_scratch(gemm);
        double from_host = take_sample(bench, ON_DEVICE, &gemm);
        double seconds = time_of(bench, RESIDENT, &gemm);
        /* The difference from the size before leaves out the time to launch. */
        bench->rates->device.flop[precision] =
            fmax(seconds - seconds_before, seconds / 2) / (flops_of(&gemm) - flops_before);
        if (from_host > 2 * bench->effort->longest_call)
            return;
        seconds_before = seconds;
        flops_before = flops_of(&gemm);
    }
}

/* ---- Random calls ---------------------------------------------------------------------------- */

static int64_t random_size(struct bench *bench) {
    return (int64_t)(SMALLEST_SIZE *
                     pow((double)LARGEST_SIZE / SMALLEST_SIZE, erand48(bench->seed)));
}

static char random_letter(struct bench *bench, char first, char second) {
    return (char)(erand48(bench->seed) < 0.5 ? first : second);
}

static blasmux_call random_call(struct bench *bench, blasmux_routine routine) {
    int64_t m = random_size(bench), n = random_size(bench), k = random_size(bench);
    blasmux_call call = sample_call(routine, nrand48(bench->seed) % PRECISION_COUNT, m, n, k);
    if (call.side)
        call.side = random_letter(bench, 'L', 'R');
    if (call.uplo)
        call.uplo = random_letter(bench, 'L', 'U');
    if (routine != BLASMUX_SYMM)
        call.transa = random_letter(bench, 'N', 'T');
    if (routine == BLASMUX_GEMM || routine == BLASMUX_GEMMTR)
        call.transb = random_letter(bench, 'N', 'T');
    if (!is_in_place(&call))
        call.beta.re = (double)(nrand48(bench->seed) % 2);
    make_dense(&call);
    return call;
}

/* Of a few calls that should take less than `seconds`, the one for which the choice is closest.
 * False if there is none, as on a device that lacks the routine. */
static bool choose_call(struct bench *bench, enum place place, blasmux_routine routine,
                        double seconds, blasmux_call *chosen) {
    enum { MOST_DRAWS = 400 };
    int candidates =
        nrand48(bench->seed) % 3 == 0 ? 1 : 5; /* some calls should be far from a tie */
    const double leniency = 1.02;              /* for a device on which no call is that quick */
    int threads = place == ON_CPU ? library_threads() : copy_threads(), found = 0;
    double closest = INFINITY;
    for (int draw = 0; draw < MOST_DRAWS && found < candidates; draw++) {
        blasmux_call call = random_call(bench, routine);
        if (is_small(&call) || !fits_scratch(&call) ||
            (place == ON_DEVICE && !(offload_supports(bench->device, &call) && fits(bench, &call))))
            continue;
        seconds *= found ? 1 : leniency;
        if (predict(bench, place, &call, threads) * bench->slowness > seconds)
            continue;
        found++;
        double distance = fabs(log(predict(bench, ON_CPU, &call, threads) /
                                   predict(bench, ON_DEVICE, &call, threads)));
        if (distance < closest)
            *chosen = call;
        closest = fmin(closest, distance);
    }
    return found > 0;
}

static void sample_for(struct bench *bench, enum place place, double seconds, int most_samples) {
    /* gemm comes first, since a library may have to compile each of the others. */
    static const blasmux_routine ROUTINES[] = {
        BLASMUX_GEMM, BLASMUX_GEMMTR, BLASMUX_GEMM,  BLASMUX_GEMM, BLASMUX_TRSM,
        BLASMUX_SYRK, BLASMUX_SYMM,   BLASMUX_SYR2K, BLASMUX_TRMM, BLASMUX_TRSM,
        BLASMUX_SYRK, BLASMUX_SYMM,   BLASMUX_SYR2K, BLASMUX_TRMM, BLASMUX_GEMMTR};
    /* Most are short, because a short call tells as much as a long one. */
    static const double LENGTHS[] = {0.1, 0.3, 0.1, 1};
    const struct effort *effort = bench->effort;
    double start = seconds_now(), elapsed = 0;
    for (int i = 0; i < most_samples && bench->status == BLASMUX_OK &&
                    (i < effort->least_samples || elapsed < seconds);
         i++) {
        blasmux_call call = {0};
        if (choose_call(bench, place, ROUTINES[i % COUNT_OF(ROUTINES)],
                        effort->longest_call * LENGTHS[i % COUNT_OF(LENGTHS)], &call)) {
            call = on_scratch(call);
            take_sample(bench, place, &call);
        }
        elapsed = seconds_now() - start;
        double spent = bench->seconds_spent + fmin(elapsed, seconds);
        announce_percent((int)(100 * spent / bench->seconds_allowed));
    }
    bench->seconds_spent += seconds;
}

static void set_cpu_threads(int threads) {
    const blasmux_cpu_operations *cpu = registry_cpu()->table->cpu;
    if (cpu->set_threads)
        cpu->set_threads(threads);
}

/* From few threads to many, so that none is left spinning beside the ones at work. */
static void sample_all_levels(struct bench *bench, enum place place, double seconds) {
    const int most = allowed_processors();
    const int levels[] = {1, MIN(2, most), (int)lround(sqrt(2.0 * most)), most};
    int room = MOST_SAMPLES - bench->samples.count;
    bench->slowness = 1;
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        if (place == ON_CPU)
            set_cpu_threads(levels[level]);
        else
            settings.threads = levels[level];
        sample_for(bench, place, seconds * LEVEL_SHARES[level], (int)(room * LEVEL_SHARES[level]));
    }
}

/* The device goes first, while the CPU library's threads are asleep. */
blasmux_status measure_machine(struct device *device, struct rates *rates, bool is_thorough,
                               double started) {
    static struct sample samples[MOST_SAMPLES];
    struct bench bench = {device,       rates,        is_thorough ? &THOROUGH : &QUICK,
                          BLASMUX_OK,   {samples, 0}, {1, 2, 3},
                          .slowness = 1};
    *rates = BUILT_IN_RATES;
    set_cpu_threads(allowed_processors());
    for (blasmux_precision precision = 0; (int)precision < PRECISION_COUNT; precision++)
        measure_arithmetic(&bench, precision);
    const struct device_rates expected = rates->device;
    if (bench.status == BLASMUX_OK)
        fit_device(&rates->device, bench.samples); /* a first idea of which calls are quick */
    double left = started + bench.effort->deadline - seconds_now();
    bench.seconds_allowed =
        fmin(fmax(left, bench.effort->least_seconds), bench.effort->most_seconds);
    sample_all_levels(&bench, ON_DEVICE, bench.seconds_allowed * DEVICE_SHARE);
    if (bench.status != BLASMUX_OK)
        return bench.status;
    rates->device = expected;
    fit_device(&rates->device, bench.samples);

    bench.samples.count = 0;
    sample_all_levels(&bench, ON_CPU, bench.seconds_allowed * (1 - DEVICE_SHARE));
    fit_cpu(&rates->cpu, bench.samples);
    announce_percent(100);
    return BLASMUX_OK;
}
