/* Draws random calls. */
#include "draw.h"

#include "support/random.h"

#include <math.h>

blasmux_call draw_call(uint64_t *seed, double largest) {
    int64_t sizes[3];
    for (int i = 0; i < 3; i++)
        sizes[i] = (int64_t)pow(largest, (random_real(seed) + 1) / 2);
    blasmux_call call;
    do {
        blasmux_routine routine = random_between(seed, BLASMUX_GEMM, BLASMUX_TRSM);
        call = sample_call(routine, random_between(seed, BLASMUX_S, BLASMUX_Z), sizes[0], sizes[1],
                           sizes[2]);
    } while (!name_of(&call) || is_batch(&call));
    if (call.side)
        call.side = random_letter(seed, "LR");
    if (call.uplo)
        call.uplo = random_letter(seed, "LU");
    if (!call.side || is_in_place(&call))
        call.transa = random_letter(seed, has_trait(&call, HERMITIAN) ? "NC" : "NT");
    if (call.routine == BLASMUX_GEMM || call.routine == BLASMUX_GEMMTR)
        call.transb = random_letter(seed, "NT");
    if (is_in_place(&call))
        call.diag = random_letter(seed, "NU");
    else
        call.beta.re = random_between(seed, 0, 1);
    make_dense(&call);
    return call;
}
