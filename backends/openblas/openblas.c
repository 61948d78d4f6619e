/* The CPU back end: OpenBLAS, or any other Fortran BLAS in its place. */
#include "kernels.h"
#include "threads.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const blasmux_host *host;

/* The low half of n is 3 and the whole is negative, so the answer shows which the library read. */
static bool takes_32_bit_integers(int (*idamax)(const void *, const double *, const void *)) {
    const int64_t n = 3 - (1LL << 32), increment = 1;
    return idamax(&n, (const double[]){1, 3, 2}, &increment) == 2;
}

/* A self-contained package, such as the Java one, keeps its own copy above the plug-ins. */
static const char *find_bundled(char path[PATH_MAX]) {
    const char *own = host->file_of(&host), *slash = strrchr(own, '/');
    snprintf(path, PATH_MAX, "%.*s/../libopenblas-bundled.so", slash ? (int)(slash - own) : 0, own);
    return slash && access(path, F_OK) == 0 ? path : NULL;
}

static void describe(void *handle, blasmux_library *library) {
    const char *(*openblas)(void) = host->symbol(handle, "openblas_get_config");
    const char *(*core)(void) = host->symbol(handle, "openblas_get_corename");
    const char *(*blis)(void) = host->symbol(handle, "bli_info_get_version_str");
    void (*mkl)(char *text, int size) = host->symbol(handle, "MKL_Get_Version_String");
    static atomic_flag is_asked = ATOMIC_FLAG_INIT; /* OpenBLAS builds the text in one buffer */
    if (openblas && !atomic_flag_test_and_set(&is_asked))
        snprintf(library->version, sizeof library->version, "%s", openblas());
    else if (blis)
        snprintf(library->version, sizeof library->version, "BLIS %s", blis());
    else if (mkl)
        mkl(library->version, sizeof library->version - 1);
    else if (!openblas)
        snprintf(library->version, sizeof library->version, "not OpenBLAS");
    library->takes_any_caller = openblas != NULL;
    if (core)
        advise_on_kernels(core(), library->advice, sizeof library->advice);
}

static blasmux_status load(const char *file, blasmux_library *library, void **handle) {
    static const char *const USUAL[] = {"libopenblas.so.0", "libopenblas.so", "libblas.so.3", NULL};
    char path[PATH_MAX];
    const char *const chosen[] = {file ? file : find_bundled(path), NULL};
    library->remedy =
        file ? "set BLASMUX_CPU_LIBRARY to a whole BLAS with 32-bit integers, or unset it"
             : "install OpenBLAS, which is libopenblas0 on Debian and Ubuntu";
    *handle = host->open_library(chosen[0] ? chosen : USUAL);
    void *idamax = *handle ? host->symbol(*handle, "idamax_") : NULL;
    if (!idamax)
        return BLASMUX_UNAVAILABLE;
    snprintf(library->file, sizeof library->file, "%s", host->file_of(idamax));
    if (!takes_32_bit_integers(idamax))
        return host->fail(BLASMUX_UNAVAILABLE, "%s takes 64-bit integers%s", library->file,
                          getenv("MKL_INTERFACE_LAYER") ? " (see MKL_INTERFACE_LAYER)" : "");
    describe(*handle, library);
    threads_bind(host, *handle);
    return BLASMUX_OK;
}

const blasmux_backend *blasmux_backend_entry(const blasmux_host *core) {
    static const blasmux_cpu_operations OPERATIONS = {load, threads_get, threads_set};
    static const blasmux_backend BACKEND = {BLASMUX_BACKEND_VERSION, "openblas",
                                            .cpu = &OPERATIONS};
    host = core;
    return &BACKEND;
}
