/* The CPU library's threads, for the core and for threadpoolctl. The latter finds this plug-in as
 * it would OpenBLAS, and so can set a limit before any library is loaded. Asking loads none: a
 * program that has a BLAS of its own must not get a second pool of threads. */
#include "threads.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* BLIS's count may be 64 bits wide. Callees that take 32 read the same register. */
typedef int getter(void);
typedef void setter(int64_t count);

static _Atomic(getter *) library_get;
static _Atomic(setter *) library_set;
static atomic_int limit;    /* the program's, while no library has taken it; or 0 */
static atomic_int guess;    /* what the program was told in place of an unknown count; or 0 */
static atomic_int original; /* the library's own count, where the limit has replaced it */

int threads_get(void) {
    getter *get = library_get;
    if (!get)
        return limit;
    int count = get();
    return count > 0 ? count : 1; /* BLIS says -1 until it is told otherwise */
}

void threads_set(int count) {
    setter *set = library_set;
    if (set)
        set(count);
}

void threads_bind(const blasmux_host *host, void *library) {
    static const char *const NAMES[][2] = {
        {"openblas_get_num_threads", "openblas_set_num_threads"},
        {"MKL_Get_Max_Threads", "MKL_Set_Num_Threads"},
        {"bli_thread_get_num_threads", "bli_thread_set_num_threads"}};
    getter *get = NULL;
    setter *set = NULL;
    for (size_t i = 0; !get && i < sizeof NAMES / sizeof *NAMES; i++) {
        get = host->symbol(library, NAMES[i][0]);
        set = host->symbol(library, NAMES[i][1]);
    }
    library_get = get;
    library_set = set;
    if (!get)
        return;
    int count = threads_get(), wanted = limit;
    if (wanted && atomic_compare_exchange_strong(&original, &(int){0}, count))
        threads_set(wanted);
}

/* As many as OpenBLAS would start. */
static int likely_count(void) {
    static const char *const VARIABLES[] = {"OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"};
    cpu_set_t allowed;
    int most = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    for (size_t i = 0; i < sizeof VARIABLES / sizeof *VARIABLES; i++) {
        const char *text = getenv(VARIABLES[i]);
        long count = text ? strtol(text, NULL, 10) : 0;
        if (count > 0)
            return count < most ? (int)count : most;
    }
    return most;
}

BLASMUX_API int openblas_get_num_threads(void) {
    int count = threads_get();
    if (!count)
        guess = count = likely_count();
    return count;
}

/* Being given the guess back ends the limit, whatever the library's own count has turned out to be.
 */
BLASMUX_API void openblas_set_num_threads(int count) {
    bool ends_limit = count < 1 || count == guess;
    if (library_get) {
        int own = ends_limit ? atomic_exchange(&original, 0) : 0;
        threads_set(own ? own : count);
    }
    limit = ends_limit || library_get ? 0 : count;
}

/* threadpoolctl 2 insists on this. */
BLASMUX_API const char *openblas_get_config(void) {
    return "blasmux";
}
