/* A back end for small calls from before volume limits. Its dgemm leaves a mark. */
#include <blasmux/backend.h>

#include <stdlib.h>

static void mark(const blasmux_small_call *call) {
    *(double *)call->c = -1;
}

static blasmux_status load(blasmux_library *library, blasmux_small_table offers) {
    (void)library;
    offers[BLASMUX_GEMM][BLASMUX_D] = (blasmux_small_offer){mark, 2};
    return BLASMUX_OK;
}

/* Stands for whatever follows the operations of version 1 in memory. */
static int not_a_function_of_the_interface(blasmux_routine routine, blasmux_precision precision) {
    (void)routine;
    (void)precision;
    abort();
}

const blasmux_backend *blasmux_backend_entry(const blasmux_host *host) {
    static const blasmux_small_operations OPERATIONS = {load, 4, not_a_function_of_the_interface};
    static const blasmux_backend BACKEND = {1, "older", .small = &OPERATIONS};
    (void)host;
    return &BACKEND;
}
