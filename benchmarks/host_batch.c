/* Races cblas_?gemm_batch_strided against single-threaded OpenBLAS on every core. */
#include "host_batch.h"

#include "common.h"
#include "platform/system.h"

#include <blasmux/cblas.h>

#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

static struct {
    __typeof__(cblas_sgemm) *sgemm;
    __typeof__(cblas_dgemm) *dgemm;
    int (*threads)(void);
    void (*set_threads)(int count);
} openblas;

/* Its threads live on, so that the loop is not charged for starting them. */
static struct {
    pthread_barrier_t barrier;
    const struct products *products;
    atomic_int taken;
} team;

#define SQUARE CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n

static void multiply_one(const struct products *products, int index) {
    int n = products->order;
    size_t skip = size_of_element(products) * n * n * index;
    void *a = (char *)products->a + skip, *b = (char *)products->b + skip,
         *c = (char *)products->c + skip;
    if (products->is_double)
        openblas.dgemm(SQUARE, 1, a, n, b, n, 0, c, n);
    else
        openblas.sgemm(SQUARE, 1, a, n, b, n, 0, c, n);
}

static void take_part(void) {
    enum { AT_ONCE = 16 };
    pthread_barrier_wait(&team.barrier);
    int count = team.products->count;
    for (int first; (first = atomic_fetch_add(&team.taken, AT_ONCE)) < count;)
        for (int i = first; i < MIN(first + AT_ONCE, count); i++)
            multiply_one(team.products, i);
    pthread_barrier_wait(&team.barrier);
}

static _Noreturn void *serve(void *unused) {
    (void)unused;
    for (;;)
        take_part();
}

static void start_team(void) {
    void *library = must_open(OPENBLAS_LIBRARY);
    openblas.sgemm = dlsym(library, "cblas_sgemm");
    openblas.dgemm = dlsym(library, "cblas_dgemm");
    openblas.threads = dlsym(library, "openblas_get_num_threads");
    openblas.set_threads = dlsym(library, "openblas_set_num_threads");
    if (!openblas.sgemm || !openblas.dgemm || !openblas.threads || !openblas.set_threads)
        errx(EXIT_FAILURE, "%s is not OpenBLAS", OPENBLAS_LIBRARY);
    pthread_barrier_init(&team.barrier, NULL, allowed_processors());
    for (int i = 1; i < allowed_processors(); i++)
        if (!start_thread(serve, NULL, "loop"))
            errx(EXIT_FAILURE, "cannot start a thread");
}

/* blasmux uses the same copy of OpenBLAS, so its thread count is put back. */
static void loop_over_openblas(const struct products *products) {
    int threads = openblas.threads();
    openblas.set_threads(1);
    team.products = products;
    team.taken = 0;
    take_part();
    openblas.set_threads(threads);
}

static void batch_on(const char *backend, const struct products *products) {
    if (blasmux_set_backend(backend) != BLASMUX_OK)
        errx(EXIT_FAILURE, "%s", blasmux_error_message());
    int n = products->order, step = n * n, count = products->count;
    void *a = products->a, *b = products->b, *c = products->c;
    if (products->is_double)
        cblas_dgemm_batch_strided(SQUARE, 1, a, n, step, b, n, step, 0, c, n, step, count);
    else
        cblas_sgemm_batch_strided(SQUARE, 1, a, n, step, b, n, step, 0, c, n, step, count);
}

static void batch_on_auto(const struct products *products) {
    batch_on("auto", products);
}

static void batch_on_openblas(const struct products *products) {
    batch_on("openblas", products);
}

static void batch_on_cublas(const struct products *products) {
    batch_on("cublas", products);
}

void report_host_batch(const struct products *products) {
    static const char *const NAMES[] = {"auto", "openblas", "cublas"};
    enum { LOOP = sizeof NAMES / sizeof *NAMES };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_team);
    /* This measures a device that has no profile yet, so that automatic selection can weigh it. */
    const int64_t sizes[] = {products->order, products->order, products->order};
    if (blasmux_explain(products->is_double ? "dgemm" : "sgemm", sizes, 3,
                        &(blasmux_explanation){0}) != BLASMUX_OK)
        errx(EXIT_FAILURE, "%s", blasmux_error_message());

    struct way ways[] = {{.run = batch_on_auto},
                         {.run = batch_on_openblas},
                         {.run = batch_on_cublas},
                         [LOOP] = {.run = loop_over_openblas},
                         {0}};
    race(products, &HOST_REFEREE, ways);
    print_products(products);
    printf(" loop over OpenBLAS on %d threads %.2f ms\n", allowed_processors(),
           1e3 * ways[LOOP].seconds);
    for (int i = 0; i < LOOP; i++) {
        double speed = ways[LOOP].seconds / ways[i].seconds;
        printf("    %-8s %7.2f ms, %.2f times as fast, ran on %s (%s)%s%s\n", NAMES[i],
               1e3 * ways[i].seconds, speed, ways[i].last_call.backend,
               ways[i].last_call.reason_name, i == 0 ? "; target 1: " : "",
               i == 0 ? verdict(speed >= 1) : "");
    }
}
