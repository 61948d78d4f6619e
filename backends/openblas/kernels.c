/* Whether OpenBLAS has picked kernels that suit the processor. It goes by the model's number, and
 * gives a model newer than itself the oldest kernels, which are several times slower. */
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Names that are not here may be of newer kernels. The first of each list suits any such processor.
 */
static const struct {
    const char *instructions, *cores;
} GENERATIONS[] = {
    {"SSE",
     " Prescott Katmai Coppermine Northwood Banias Atom Core2 Penryn Dunnington Nehalem Athlon "
     "Opteron Opteron_SSE3 Barcelona Nano Bobcat "},
    {"AVX", " Sandybridge Bulldozer Piledriver Steamroller "},
    {"AVX2", " Haswell Zen Excavator "},
    {"AVX-512", " SkylakeX "}};

static int processor_generation(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        return 3;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return 2;
    if (__builtin_cpu_supports("avx"))
        return 1;
#endif
    return 0;
}

void advise_on_kernels(const char *core, char *advice, size_t size) {
    char word[64];
    snprintf(word, sizeof word, " %s ", core);
    int newest = processor_generation();
    const char *best = GENERATIONS[newest].cores + 1;
    for (int i = 0; i < newest; i++)
        if (strcasestr(GENERATIONS[i].cores, word))
            snprintf(advice, size,
                     "OpenBLAS runs its %s kernels (%s), but this CPU has %s: set "
                     "OPENBLAS_CORETYPE=%.*s%s",
                     core, GENERATIONS[i].instructions, GENERATIONS[newest].instructions,
                     (int)strcspn(best, " "), best,
                     getenv("OPENBLAS_CORETYPE") ? "" : ", or install a newer OpenBLAS");
}
