/* Preloaded in front of blasmux's sgemm. With SABOTAGE=device the test device fails at its next
 * operation, and with SABOTAGE=result one entry of the result is spoilt. */
#include "device/testdevice.h"

#include <blasmux/fortran.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void sgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
            const float *beta, float *c, const int *ldc) {
    const char *sabotage = getenv("SABOTAGE");
    bool spoils_result = sabotage && strcmp(sabotage, "result") == 0;
    if (!spoils_result) {
        const struct testdevice_controls *controls =
            dlsym(dlopen(TEST_DEVICE, RTLD_NOW), "testdevice_controls");
        if (controls->counters().computes > 0)
            controls->fail_at(1, TESTDEVICE_REFUSES);
    }
    __typeof__(sgemm_) *real = dlsym(RTLD_NEXT, "sgemm_");
    real(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    if (spoils_result)
        c[*m / 2 + *n / 3 * *ldc] += 0.01F;
}
