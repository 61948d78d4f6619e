/* The argument list of each routine on buffers. call.c includes this once for each precision. */
#if IS_COMPLEX
#define SCALAR PAIR_OF
#else
#define SCALAR REAL_OF
#endif
#define UL option(call->uplo, "UL", BLASMUX_UPPER)
#define SIDE_UL option(call->side, "LR", BLASMUX_LEFT), UL
#define TRIANGLE TRANSPOSE(transa), option(call->diag, "NU", BLASMUX_NON_UNIT)
#define TRANSPOSES TRANSPOSE(transa), TRANSPOSE(transb)
#define M_N call->m, call->n
#define N_K call->n, call->k
#define X_Y SPACED(x), SPACED(y)
#define ALPHA_A SCALAR(alpha), SPACED(a)
#define X_BETA_Y SPACED(x), SCALAR(beta), SPACED(y)
#define B_BETA_C SPACED(b), SCALAR(beta), SPACED(c)
#define UPDATE UL, TRANSPOSE(transa), N_K

/* clang-format off */
static blasmux_status FUNCTION(blasmux_queue *queue, const blasmux_call *call) {
    const int64_t n = call->n;
    switch (call->routine) {
    case BLASMUX_ROTG: CALL(rotg, AT(a), AT(b), AT(c), AT(x));
    case BLASMUX_ROT: NAMED(REAL_FACTOR, rot, n, X_Y, REAL_OF(alpha), REAL_OF(beta));
    case BLASMUX_SWAP: CALL(swap, n, X_Y);
    case BLASMUX_SCAL: CALL(scal, n, SCALAR(alpha), SPACED(x));
    case BLASMUX_COPY: CALL(copy, n, X_Y);
    case BLASMUX_AXPY: CALL(axpy, n, SCALAR(alpha), X_Y);
    case BLASMUX_AXPBY: CALL(axpby, n, SCALAR(alpha), X_BETA_Y);
    case BLASMUX_NRM2: NAMED(REAL_RESULT, nrm2, n, SPACED(x), AT(result));
    case BLASMUX_ASUM: NAMED(REAL_RESULT, asum, n, SPACED(x), AT(result));
    case BLASMUX_IAMAX: NAMED(INDEX_RESULT, amax, n, SPACED(x), AT(result));
    case BLASMUX_GEMV: LAID_OUT(gemv, TRANSPOSE(transa), M_N, ALPHA_A, X_BETA_Y);
    case BLASMUX_GBMV: LAID_OUT(gbmv, TRANSPOSE(transa), M_N, call->kl, call->ku, ALPHA_A, X_BETA_Y);
    case BLASMUX_TRMV: LAID_OUT(trmv, UL, TRIANGLE, n, SPACED(a), SPACED(x));
    case BLASMUX_TBMV: LAID_OUT(tbmv, UL, TRIANGLE, N_K, SPACED(a), SPACED(x));
    case BLASMUX_TPMV: LAID_OUT(tpmv, UL, TRIANGLE, n, AT(a), SPACED(x));
    case BLASMUX_TRSV: LAID_OUT(trsv, UL, TRIANGLE, n, SPACED(a), SPACED(x));
    case BLASMUX_TBSV: LAID_OUT(tbsv, UL, TRIANGLE, N_K, SPACED(a), SPACED(x));
    case BLASMUX_TPSV: LAID_OUT(tpsv, UL, TRIANGLE, n, AT(a), SPACED(x));
    case BLASMUX_OMATCOPY: LAID_OUT(omatcopy, TRANSPOSE(transa), M_N, ALPHA_A, SPACED(b));
    case BLASMUX_IMATCOPY: LAID_OUT(imatcopy, TRANSPOSE(transa), M_N, ALPHA_A, call->b.stride);
    case BLASMUX_GEMM: LAID_OUT(gemm, TRANSPOSES, call->m, N_K, ALPHA_A, B_BETA_C);
    case BLASMUX_GEMMTR: LAID_OUT(gemmtr, UL, TRANSPOSES, N_K, ALPHA_A, B_BETA_C);
    case BLASMUX_SYMM: LAID_OUT(symm, SIDE_UL, M_N, ALPHA_A, B_BETA_C);
    case BLASMUX_SYRK: LAID_OUT(syrk, UPDATE, ALPHA_A, SCALAR(beta), SPACED(c));
    case BLASMUX_SYR2K: LAID_OUT(syr2k, UPDATE, ALPHA_A, B_BETA_C);
    case BLASMUX_TRMM: LAID_OUT(trmm, SIDE_UL, TRIANGLE, M_N, ALPHA_A, SPACED(b));
    case BLASMUX_TRSM: LAID_OUT(trsm, SIDE_UL, TRIANGLE, M_N, ALPHA_A, SPACED(b));
    case BLASMUX_GEMM_BATCH_STRIDED:
        LAID_OUT(gemm_batch_strided, TRANSPOSES, call->m, N_K, ALPHA_A, call->batch.a, SPACED(b),
                 call->batch.b, SCALAR(beta), SPACED(c), call->batch.c, call->batch.count);
#if IS_COMPLEX
    case BLASMUX_SCAL_REAL: NAMED(REAL_FACTOR, scal, n, REAL_OF(alpha), SPACED(x));
    case BLASMUX_DOTU: CALL(dotu, n, X_Y, AT(result));
    case BLASMUX_DOTC: CALL(dotc, n, X_Y, AT(result));
    case BLASMUX_HEMV: LAID_OUT(hemv, UL, n, ALPHA_A, X_BETA_Y);
    case BLASMUX_HBMV: LAID_OUT(hbmv, UL, N_K, ALPHA_A, X_BETA_Y);
    case BLASMUX_HPMV: LAID_OUT(hpmv, UL, n, SCALAR(alpha), AT(a), X_BETA_Y);
    case BLASMUX_GERU: LAID_OUT(geru, M_N, SCALAR(alpha), X_Y, SPACED(a));
    case BLASMUX_GERC: LAID_OUT(gerc, M_N, SCALAR(alpha), X_Y, SPACED(a));
    case BLASMUX_HER: LAID_OUT(her, UL, n, REAL_OF(alpha), SPACED(x), SPACED(a));
    case BLASMUX_HPR: LAID_OUT(hpr, UL, n, REAL_OF(alpha), SPACED(x), AT(a));
    case BLASMUX_HER2: LAID_OUT(her2, UL, n, SCALAR(alpha), X_Y, SPACED(a));
    case BLASMUX_HPR2: LAID_OUT(hpr2, UL, n, SCALAR(alpha), X_Y, AT(a));
    case BLASMUX_HEMM: LAID_OUT(hemm, SIDE_UL, M_N, ALPHA_A, B_BETA_C);
    case BLASMUX_HERK: LAID_OUT(herk, UPDATE, REAL_OF(alpha), SPACED(a), REAL_OF(beta), SPACED(c));
    case BLASMUX_HER2K: LAID_OUT(her2k, UPDATE, ALPHA_A, SPACED(b), REAL_OF(beta), SPACED(c));
#else
    case BLASMUX_ROTMG: CALL(rotmg, AT(a), AT(b), AT(x), SCALAR(alpha), AT(c));
    case BLASMUX_ROTM: CALL(rotm, n, X_Y, AT(a));
    case BLASMUX_DOT: CALL(dot, n, X_Y, AT(result));
    case BLASMUX_SYMV: LAID_OUT(symv, UL, n, ALPHA_A, X_BETA_Y);
    case BLASMUX_SBMV: LAID_OUT(sbmv, UL, N_K, ALPHA_A, X_BETA_Y);
    case BLASMUX_SPMV: LAID_OUT(spmv, UL, n, SCALAR(alpha), AT(a), X_BETA_Y);
    case BLASMUX_GER: LAID_OUT(ger, M_N, SCALAR(alpha), X_Y, SPACED(a));
    case BLASMUX_SYR: LAID_OUT(syr, UL, n, SCALAR(alpha), SPACED(x), SPACED(a));
    case BLASMUX_SPR: LAID_OUT(spr, UL, n, SCALAR(alpha), SPACED(x), AT(a));
    case BLASMUX_SYR2: LAID_OUT(syr2, UL, n, SCALAR(alpha), X_Y, SPACED(a));
    case BLASMUX_SPR2: LAID_OUT(spr2, UL, n, SCALAR(alpha), X_Y, AT(a));
#endif
    default: abort();
    }
}
/* clang-format on */

#undef SCALAR
#undef FUNCTION
#undef LETTER
#undef REAL
#undef IS_COMPLEX
#undef REAL_RESULT
#undef INDEX_RESULT
#undef REAL_FACTOR
