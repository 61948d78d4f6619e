/* The CPU back end: OpenBLAS, or any other Fortran BLAS in its place. */
#include <blasmux/backend.h>

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const blasmux_host *host;
static _Atomic(int (*)(void)) get_thread_count;
static _Atomic(void (*)(int)) set_thread_count;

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

static blasmux_status load(const char *file, blasmux_library *library, void **handle) {
    static const char *const USUAL[] = {"libopenblas.so.0", "libopenblas.so", "libblas.so.3", NULL};
    char path[PATH_MAX];
    const char *const chosen[] = {file ? file : find_bundled(path), NULL};
    library->remedy = file ? "set BLASMUX_CPU_LIBRARY to a BLAS with 32-bit integers, or unset it"
                           : "install OpenBLAS, which is libopenblas0 on Debian and Ubuntu";
    *handle = host->open_library(chosen[0] ? chosen : USUAL);
    void *idamax = *handle ? host->symbol(*handle, "idamax_") : NULL;
    if (!idamax)
        return BLASMUX_UNAVAILABLE;
    snprintf(library->file, sizeof library->file, "%s", host->file_of(idamax));
    if (!takes_32_bit_integers(idamax))
        return host->fail(BLASMUX_UNAVAILABLE, "%s takes 64-bit integers", library->file);

    const char *(*configuration)(void) = host->symbol(*handle, "openblas_get_config");
    static atomic_flag is_asked = ATOMIC_FLAG_INIT; /* OpenBLAS builds the text in one buffer */
    if (!configuration || !atomic_flag_test_and_set(&is_asked))
        snprintf(library->version, sizeof library->version, "%s",
                 configuration ? configuration() : "not OpenBLAS");
    get_thread_count = host->symbol(*handle, "openblas_get_num_threads");
    set_thread_count = host->symbol(*handle, "openblas_set_num_threads");
    return BLASMUX_OK;
}

static int threads(void) {
    int (*get)(void) = get_thread_count;
    return get ? get() : 0;
}

static void set_threads(int count) {
    void (*set)(int) = set_thread_count;
    if (set)
        set(count);
}

const blasmux_backend *blasmux_backend_entry(const blasmux_host *core) {
    static const blasmux_cpu_operations OPERATIONS = {load, threads, set_threads};
    static const blasmux_backend BACKEND = {BLASMUX_BACKEND_VERSION, "openblas",
                                            .cpu = &OPERATIONS};
    host = core;
    return &BACKEND;
}
