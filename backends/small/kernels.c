/* The level-3 routines. This file is compiled once for each precision and instruction set, which
 * SMALL_DOUBLE, SMALL_COMPLEX and SMALL_BYTES describe. */
#include "general.h"
#include "symmetric.h"
#include "triangular.h"
#include "update.h"

static void symm(const blasmux_small_call *call) {
    symmetric_product(call, false);
}

static void hemm(const blasmux_small_call *call) {
    symmetric_product(call, true);
}

static void syrk(const blasmux_small_call *call) {
    rank_update(call, syrk, false, 1);
}

static void herk(const blasmux_small_call *call) {
    rank_update(call, herk, true, 1);
}

static void syr2k(const blasmux_small_call *call) {
    rank_update(call, syr2k, false, 2);
}

static void her2k(const blasmux_small_call *call) {
    rank_update(call, her2k, true, 2);
}

static void trmm(const blasmux_small_call *call) {
    apply_triangle(call, false);
}

static void trsm(const blasmux_small_call *call) {
    apply_triangle(call, true);
}

blasmux_small_kernel *SMALL_FINDER(blasmux_routine routine) {
    switch (routine) {
    case BLASMUX_GEMM: return gemm;
    case BLASMUX_GEMMTR: return gemmtr;
    case BLASMUX_SYMM: return symm;
    case BLASMUX_HEMM: return SMALL_COMPLEX ? hemm : NULL;
    case BLASMUX_SYRK: return syrk;
    case BLASMUX_HERK: return SMALL_COMPLEX ? herk : NULL;
    case BLASMUX_SYR2K: return syr2k;
    case BLASMUX_HER2K: return SMALL_COMPLEX ? her2k : NULL;
    case BLASMUX_TRMM: return trmm;
    case BLASMUX_TRSM: return trsm;
    default: return NULL;
    }
}
