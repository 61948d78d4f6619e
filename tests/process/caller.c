/* A library that calls the BLAS as it is loaded and unloaded, and prints where each call ran. */
#include <blasmux.h>
#include <blasmux/cblas.h>

#include <stdio.h>

static void multiply(const char *moment) {
    const float a[] = {1, 2, 3, 4};
    float c[] = {1, 1, 1, 1};
    blasmux_call_report report = {.reason_name = "unknown"};
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, a, 2, 2, c, 2);
    blasmux_last_call(&report);
    printf("%s %g %g %g %g %s\n", moment, c[0], c[1], c[2], c[3], report.reason_name);
}

__attribute__((constructor)) static void start(void) {
    multiply("start");
}

__attribute__((destructor)) static void finish(void) {
    multiply("finish");
}
