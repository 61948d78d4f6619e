/* The back end for small level-3 calls: chooses an instruction set, and says where it wins. */
#include "kernels.h"
#include "platform/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const blasmux_host *host;

/* Routines that behave alike. */
enum family { GENERAL, SYMMETRIC, UPDATE, TRIANGULAR_PRODUCT, SOLVE, FAMILY_COUNT };

/* By precision, the largest sizes up to which benchmarks/small beats the kernels that OpenBLAS
 * 0.3.21 has for the same instructions, at one thread. Measured on Zen 5. */
typedef uint8_t limits[FAMILY_COUNT][BLASMUX_Z + 1];

#ifdef __x86_64__
static const limits AVX512_LIMITS = {
    {16, 16, 32, 16}, {32, 32, 32, 16}, {32, 32, 24, 16}, {32, 32, 32, 16}, {32, 32, 32, 16}};
static const limits AVX2_LIMITS = {
    {16, 16, 8, 6}, {16, 8, 8, 4}, {16, 16, 8, 6}, {16, 8, 16, 8}, {8, 8, 16, 16}};
#endif
static const limits BASELINE_LIMITS = {
    {8, 8, 4, 4}, {4, 4, 2, 2}, {4, 4, 4, 4}, {4, 4, 4, 4}, {4, 4, 4, 4}};

struct instruction_set {
    const char *name;
    bool is_supported;
    kernel_finder *finders[BLASMUX_Z + 1];
    const limits *limits;
};

static enum family family_of(blasmux_routine routine) {
    switch (routine) {
    case BLASMUX_GEMM: return GENERAL;
    case BLASMUX_SYMM:
    case BLASMUX_HEMM: return SYMMETRIC;
    case BLASMUX_TRMM: return TRIANGULAR_PRODUCT;
    case BLASMUX_TRSM: return SOLVE;
    default: return UPDATE;
    }
}

static void offer(const struct instruction_set *set, blasmux_small_table offers) {
    for (blasmux_routine routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++)
        for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++)
            offers[routine][precision] = (blasmux_small_offer){
                set->finders[precision](routine), (*set->limits)[family_of(routine)][precision]};
}

static blasmux_status load(blasmux_library *library, blasmux_small_table offers) {
    const struct instruction_set sets[] = {
#ifdef __x86_64__
        {"avx512",
         __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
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
    static const blasmux_small_operations OPERATIONS = {load, LARGEST_SIZE};
    static const blasmux_backend BACKEND = {BLASMUX_BACKEND_VERSION, "small", .small = &OPERATIONS};
    host = core;
    return &BACKEND;
}
