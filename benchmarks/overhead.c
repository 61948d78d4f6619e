/* What blasmux adds to a tiny call, against OpenBLAS called directly. */
#include "common.h"

#include "platform/compiler.h"
#include "platform/system.h"

#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A batch is short enough that many escape every interrupt, and long enough to hide the clock. */
enum { BATCH = 1000, ELEMENTS = 64 };

static const int UNIT = 1, FOUR = 4, EIGHT = 8, SIXTEEN = 16;
static const double ALPHA = 0.5, BETA = 0;
static _Alignas(64) double a[ELEMENTS], x[ELEMENTS], y[ELEMENTS];

/* Both libraries are called from the same instructions, through a pointer. */
static void fortran_dot(void *function) {
    for (int i = 0; i < BATCH; i++)
        y[0] = ((__typeof__(ddot_) *)function)(&FOUR, a, &UNIT, x, &UNIT);
}

static void c_dot(void *function) {
    for (int i = 0; i < BATCH; i++)
        y[0] = ((__typeof__(cblas_ddot) *)function)(4, a, 1, x, 1);
}

static void fortran_axpy(void *function) {
    for (int i = 0; i < BATCH; i++)
        ((__typeof__(daxpy_) *)function)(&SIXTEEN, &ALPHA, x, &UNIT, y, &UNIT);
}

static void c_axpy(void *function) {
    for (int i = 0; i < BATCH; i++)
        ((__typeof__(cblas_daxpy) *)function)(16, ALPHA, x, 1, y, 1);
}

static void fortran_gemv(void *function) {
    for (int i = 0; i < BATCH; i++)
        ((__typeof__(dgemv_) *)function)("N", &EIGHT, &EIGHT, &ALPHA, a, &EIGHT, x, &UNIT, &BETA, y,
                                         &UNIT);
}

static void c_gemv(void *function) {
    for (int i = 0; i < BATCH; i++)
        ((__typeof__(cblas_dgemv) *)function)(CblasColMajor, CblasNoTrans, 8, 8, ALPHA, a, 8, x, 1,
                                              BETA, y, 1);
}

static void fortran_gemm(void *function) {
    for (int i = 0; i < BATCH; i++)
        ((__typeof__(dgemm_) *)function)("N", "N", &FOUR, &FOUR, &FOUR, &ALPHA, a, &FOUR, x, &FOUR,
                                         &BETA, y, &FOUR);
}

static void c_gemm(void *function) {
    for (int i = 0; i < BATCH; i++)
        ((__typeof__(cblas_dgemm) *)function)(CblasColMajor, CblasNoTrans, CblasNoTrans, 4, 4, 4,
                                              ALPHA, a, 4, x, 4, BETA, y, 4);
}

enum side { DIRECT, THROUGH, SIDES };

static struct subject {
    const char *symbol;
    int size;
    double target; /* nanoseconds added, at most */
    void (*batch)(void *function);
    void *functions[SIDES];
    double least[SIDES];
} subjects[] = {
    {"ddot_", 4, 2, .batch = fortran_dot},    {"cblas_ddot", 4, 2, .batch = c_dot},
    {"daxpy_", 16, 2, .batch = fortran_axpy}, {"cblas_daxpy", 16, 2, .batch = c_axpy},
    {"dgemv_", 8, 4, .batch = fortran_gemv},  {"cblas_dgemv", 8, 4, .batch = c_gemv},
    {"dgemm_", 4, 4, .batch = fortran_gemm},  {"cblas_dgemm", 4, 4, .batch = c_gemm},
};

/* The operands are small whole numbers, so the two results must be equal. */
static void bind_and_check(struct subject *subject, void *openblas) {
    double results[SIDES][ELEMENTS];
    for (enum side side = 0; side < SIDES; side++) {
        subject->functions[side] = dlsym(side == DIRECT ? openblas : RTLD_DEFAULT, subject->symbol);
        if (!subject->functions[side])
            errx(EXIT_FAILURE, "%s", dlerror());
        subject->least[side] = INFINITY;
        memset(y, 0, sizeof y);
        subject->batch(subject->functions[side]);
        memcpy(results[side], y, sizeof y);
    }
    for (int i = 0; i < ELEMENTS; i++)
        if (results[DIRECT][i] != results[THROUGH][i])
            errx(EXIT_FAILURE, "%s gives another result than OpenBLAS", subject->symbol);
}

static void measure_once(struct subject *subject) {
    for (enum side side = 0; side < SIDES; side++) {
        double start = seconds_now();
        subject->batch(subject->functions[side]);
        subject->least[side] = fmin(subject->least[side], (seconds_now() - start) * 1e9 / BATCH);
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    if (key != 's')
        return ARGP_ERR_UNKNOWN;
    *(double *)state->input = seconds_argument(state, "--seconds", text);
    return 0;
}

int main(int count, char **arguments) {
    static const struct argp_option OPTIONS[] = {
        {"seconds", 's', "SECONDS", 0, "How long to measure (default: 2)", 0}, {0}};
    static const char HELP[] = "Time tiny calls through blasmux and straight into OpenBLAS: the "
                               "least of many interleaved batches.\vExample:\n  overhead -s 5";
    double seconds = 2;
    parse_arguments(&(struct argp){OPTIONS, parse_option, .doc = HELP}, count, arguments, &seconds);
    if (blasmux_set("cpu_library", OPENBLAS_LIBRARY) != BLASMUX_OK)
        errx(EXIT_FAILURE, "%s", blasmux_error_message());
    for (int i = 0; i < ELEMENTS; i++) {
        a[i] = 1 + i % 7;
        x[i] = 1 + i % 5;
    }
    struct subject *end = subjects + COUNT_OF(subjects);
    for (struct subject *subject = subjects; subject < end; subject++)
        bind_and_check(subject, must_open(OPENBLAS_LIBRARY));
    double deadline = seconds_now() + seconds;
    do
        for (struct subject *subject = subjects; subject < end; subject++)
            measure_once(subject);
    while (seconds_now() < deadline);

    int within = 0;
    printf("%-12s %4s %9s %9s %7s %7s\n", "ns a call", "n", "OpenBLAS", "blasmux", "added",
           "target");
    for (const struct subject *subject = subjects; subject < end; subject++) {
        double added = subject->least[THROUGH] - subject->least[DIRECT];
        within += added <= subject->target;
        printf("%-12s %4d %9.2f %9.2f %+7.2f %7.0f\n", subject->symbol, subject->size,
               subject->least[DIRECT], subject->least[THROUGH], added, subject->target);
    }
    printf("%d of %zu within their target: %s\n", within, COUNT_OF(subjects),
           verdict(within == COUNT_OF(subjects)));
    return EXIT_SUCCESS;
}
