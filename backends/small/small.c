/* The back end for small level-3 calls: chooses an instruction set, and says where it wins. */
#include "kernels.h"
#include "platform/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const blasmux_host *host;

/* Routines that behave alike. */
enum family { GENERAL, HALF_GENERAL, SYMMETRIC, UPDATE, TRIANGULAR_PRODUCT, SOLVE, FAMILY_COUNT };

/* By family and precision, how far the kernels beat those that OpenBLAS 0.3.21 has for the same
 * instructions, at one thread or two. Measured with benchmarks/small and random shapes on Zen 5,
 * and for AVX-512 on a Xeon too. Where the kernels allow it, a volume takes in all that OpenBLAS
 * does in under 100 ns: forwarding such a call can cost it more than 5%. */
struct limits {
    uint8_t sizes[FAMILY_COUNT][BLASMUX_Z + 1];
    int volumes[FAMILY_COUNT][BLASMUX_Z + 1];
};

#ifdef __x86_64__
static const struct limits AVX512_LIMITS = {{[GENERAL] = {16, 16, 32, 23},
                                             [HALF_GENERAL] = {32, 32, 32, 32},
                                             [SYMMETRIC] = {32, 32, 32, 23},
                                             [UPDATE] = {32, 32, 24, 24},
                                             [TRIANGULAR_PRODUCT] = {32, 32, 32, 32},
                                             [SOLVE] = {32, 32, 32, 32}},
                                            {[GENERAL] = {4096, 4096, 2048, 2048},
                                             [HALF_GENERAL] = {262144, 262144, 131072, 131072},
                                             [SYMMETRIC] = {4096, 4096, 4096, 4096},
                                             [UPDATE] = {4096, 4096, 4096, 2048},
                                             [TRIANGULAR_PRODUCT] = {8192, 2048, 8192, 8192},
                                             [SOLVE] = {32768, 32768, 32768, 32768}}};

static const struct limits AVX2_LIMITS = {{[GENERAL] = {24, 16, 20, 13},
                                           [HALF_GENERAL] = {24, 20, 16, 10},
                                           [SYMMETRIC] = {32, 32, 16, 8},
                                           [UPDATE] = {24, 20, 16, 10},
                                           [TRIANGULAR_PRODUCT] = {32, 32, 28, 20},
                                           [SOLVE] = {32, 16, 32, 32}},
                                          {[GENERAL] = {640, 288, 512, 200},
                                           [HALF_GENERAL] = {1024, 768, 512, 64},
                                           [SYMMETRIC] = {4096, 4096, 2048, 256},
                                           [UPDATE] = {1024, 768, 512, 64},
                                           [TRIANGULAR_PRODUCT] = {4096, 256, 4096, 4096},
                                           [SOLVE] = {4096, 256, 4096, 4096}}};
#endif

/* These kernels are slow at partial vectors, of which a thin call consists. */
static const struct limits BASELINE_LIMITS = {.sizes = {[GENERAL] = {5, 7, 8, 16},
                                                        [HALF_GENERAL] = {4, 6, 4, 10},
                                                        [SYMMETRIC] = {4, 3, 2, 5},
                                                        [UPDATE] = {4, 6, 4, 10},
                                                        [TRIANGULAR_PRODUCT] = {4, 4, 5, 16},
                                                        [SOLVE] = {4, 4, 5, 10}}};

static const struct limits *chosen_limits;

struct instruction_set {
    const char *name;
    bool is_supported;
    kernel_finder *finders[BLASMUX_Z + 1];
    const struct limits *limits;
};

static enum family family_of(blasmux_routine routine) {
    switch (routine) {
    case BLASMUX_GEMM: return GENERAL;
    case BLASMUX_GEMMTR: return HALF_GENERAL;
    case BLASMUX_SYMM:
    case BLASMUX_HEMM: return SYMMETRIC;
    case BLASMUX_TRMM: return TRIANGULAR_PRODUCT;
    case BLASMUX_TRSM: return SOLVE;
    default: return UPDATE;
    }
}

static void offer(const struct instruction_set *set, blasmux_small_table offers) {
    chosen_limits = set->limits;
    for (blasmux_routine routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++)
        for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++)
            offers[routine][precision] =
                (blasmux_small_offer){set->finders[precision](routine),
                                      set->limits->sizes[family_of(routine)][precision]};
}

static int volume_limit(blasmux_routine routine, blasmux_precision precision) {
    return chosen_limits->volumes[family_of(routine)][precision];
}

static blasmux_status load(blasmux_library *library, blasmux_small_table offers) {
    const struct instruction_set sets[] = {
#ifdef __x86_64__
        {"avx512",
         __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
             __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
             __builtin_cpu_supports("bmi2"),
         {find_avx512_s, find_avx512_d, find_avx512_c, find_avx512_z},
         &AVX512_LIMITS},
        {"avx2",
         __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
             __builtin_cpu_supports("bmi2"),
         {find_avx2_s, find_avx2_d, find_avx2_c, find_avx2_z},
         &AVX2_LIMITS},
#endif
        {"baseline",
         true,
         {find_baseline_s, find_baseline_d, find_baseline_c, find_baseline_z},
         &BASELINE_LIMITS},
    };
    const char *wanted = getenv("BLASMUX_SMALL_KERNELS");
    for (const struct instruction_set *set = sets; set < sets + COUNT_OF(sets); set++) {
        if (!set->is_supported || (wanted && *wanted && strcasecmp(wanted, set->name) != 0))
            continue;
        snprintf(library->version, sizeof library->version, "%s kernels", set->name);
        offer(set, offers);
        return BLASMUX_OK;
    }
    return host->fail(BLASMUX_UNAVAILABLE,
                      "BLASMUX_SMALL_KERNELS is '%s', but must be one of avx512, avx2 and baseline "
                      "that this processor has",
                      wanted);
}

const blasmux_backend *blasmux_backend_entry(const blasmux_host *core) {
    static const blasmux_small_operations OPERATIONS = {load, LARGEST_ORDER, volume_limit};
    static const blasmux_backend BACKEND = {BLASMUX_BACKEND_VERSION, "small", .small = &OPERATIONS};
    host = core;
    return &BACKEND;
}
