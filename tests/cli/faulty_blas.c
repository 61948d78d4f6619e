/* A BLAS with nothing but an untransposed dgemm, which goes wrong in the way that FAULT names.
 * Given the settings of NVBLAS, it is quick at only one of them, and prints NVBLAS's trace. */
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

static void act_as_nvblas(const char *path) {
    char settings[1024] = "";
    FILE *file = fopen(path, "r");
    if (!file || !fread(settings, 1, sizeof settings - 1, file) ||
        !strstr(settings, "NVBLAS_CPU_BLAS_LIB lib") || !strstr(settings, "NVBLAS_GPU_LIST ALL\n"))
        abort();
    fclose(file);
    bool pins = strstr(settings, "NVBLAS_AUTOPIN_MEM_ENABLED\n");
    if (has_fault("crash unpinned") && !pins)
        raise(SIGKILL);
    if (!pins || !strstr(settings, "NVBLAS_TILE_DIM 8192\n"))
        usleep(80000);
    if (strstr(settings, "NVBLAS_TRACE_LOG_ENABLED\n"))
        fputs("[NVBLAS] dgemm[gpu]: ta=N, tb=N\n", stderr);
}

__attribute__((visibility("default"))) void
dgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
       const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
       const double *beta, double *c, const int *ldc, size_t transa_length, size_t transb_length) {
    static int calls;
    calls++;
    if (*transa != 'N' || *transb != 'N' || transa_length != 1 || transb_length != 1)
        abort();
    /* What NVBLAS needs of double complex scalars. */
    if ((uintptr_t)alpha % 16 != 0 || (uintptr_t)beta % 16 != 0)
        abort();
    /* A BLAS among the global names would capture the calls of a real library. */
    void *global = dlopen(NULL, RTLD_NOW);
    if (dlsym(global, "dgemm_") || dlsym(global, "blasmux_version"))
        abort();
    if (has_fault("crash") && *m == 13) {
        fputs("unlucky size\n", stderr);
        raise(SIGKILL);
    }
    while (has_fault("hang"))
        pause();
    const char *nvblas_settings = getenv("NVBLAS_CONFIG_FILE");
    if (nvblas_settings)
        act_as_nvblas(nvblas_settings);
    if (has_fault("idle after warm-up") && calls > 1)
        return;
    int depth = *k - has_fault("lost term"), rows = has_fault("padding") ? *ldc : *m;
    bool is_single = has_fault("single precision");
    for (ptrdiff_t j = 0; j < *n; j++) {
        for (ptrdiff_t i = 0; i < rows; i++) {
            double sum = 0, *entry = &c[i + j * *ldc];
            for (ptrdiff_t l = 0; l < depth; l++)
                sum += a[i + l * *lda] * b[l + j * *ldb];
            *entry = *alpha * (is_single ? (float)sum : sum) + (*beta == 0 ? 0 : *beta * *entry);
        }
    }
}
