/* The argument list of each routine, as the cases of a switch. call_typed.h includes this file once
 * for each interface. */
#define GENERAL_MV ALPHA, call->a, INT(lda), X, BETA, Y
#define SYMM SIDE, UPLO, M, N, ALPHA, A, B, BETA, C
#define GEMM TRANSA, TRANSB, M, N, K, ALPHA, A, B, BETA, C
#define GEMMTR UPLO, TRANSA, TRANSB, N, K, ALPHA, A, B, BETA, C

/* clang-format off */
case BLASMUX_ROTG: NAME(rotg)(call->a, call->b, call->c, call->x); return 0;
case BLASMUX_SWAP: NAME(swap)(N, X, Y); return 0;
case BLASMUX_SCAL: NAME(scal)(N, ALPHA, X); return 0;
case BLASMUX_COPY: NAME(copy)(N, X, Y); return 0;
case BLASMUX_AXPY: NAME(axpy)(N, ALPHA, X, Y); return 0;
case BLASMUX_AXPBY: NAME(axpby)(N, ALPHA, X, BETA, Y); return 0;
case BLASMUX_NRM2: return SPELL(REAL_RESULT, nrm2)(N, X);
case BLASMUX_ASUM: return SPELL(REAL_RESULT, asum)(N, X);
case BLASMUX_IAMAX: return (double)SPELL(JOIN(i, LETTER), amax)(N, X) + INDEX_SHIFT;
case BLASMUX_GEMV: NAME(gemv)(LAYOUT TRANSA, M, N, GENERAL_MV); return 0;
case BLASMUX_GBMV: NAME(gbmv)(LAYOUT TRANSA, M, N, INT(kl), INT(ku), GENERAL_MV); return 0;
case BLASMUX_TRMV: NAME(trmv)(LAYOUT UPLO, TRANSA, DIAG, N, A, X); return 0;
case BLASMUX_TBMV: NAME(tbmv)(LAYOUT UPLO, TRANSA, DIAG, N, K, A, X); return 0;
case BLASMUX_TPMV: NAME(tpmv)(LAYOUT UPLO, TRANSA, DIAG, N, call->a, X); return 0;
case BLASMUX_TRSV: NAME(trsv)(LAYOUT UPLO, TRANSA, DIAG, N, A, X); return 0;
case BLASMUX_TBSV: NAME(tbsv)(LAYOUT UPLO, TRANSA, DIAG, N, K, A, X); return 0;
case BLASMUX_TPSV: NAME(tpsv)(LAYOUT UPLO, TRANSA, DIAG, N, call->a, X); return 0;
case BLASMUX_OMATCOPY: NAME(omatcopy)(ORDER, TRANSA, M, N, ALPHA, A, B); return 0;
case BLASMUX_IMATCOPY: NAME(imatcopy)(ORDER, TRANSA, M, N, ALPHA, A, INT(ldb)); return 0;
case BLASMUX_GEMMTR: (call->by_alias ? NAME(gemmt) : NAME(gemmtr))(LAYOUT GEMMTR); return 0;
case BLASMUX_SYMM: NAME(symm)(LAYOUT SYMM); return 0;
case BLASMUX_SYRK: NAME(syrk)(LAYOUT UPLO, TRANSA, N, K, ALPHA, A, BETA, C); return 0;
case BLASMUX_SYR2K: NAME(syr2k)(LAYOUT UPLO, TRANSA, N, K, ALPHA, A, B, BETA, C); return 0;
case BLASMUX_TRMM: NAME(trmm)(LAYOUT SIDE, UPLO, TRANSA, DIAG, M, N, ALPHA, A, B); return 0;
case BLASMUX_TRSM: NAME(trsm)(LAYOUT SIDE, UPLO, TRANSA, DIAG, M, N, ALPHA, A, B); return 0;
#if IS_COMPLEX
case BLASMUX_SCAL_REAL: SPELL(REAL_FACTOR, scal)(N, REAL_ALPHA, X); return 0;
case BLASMUX_DOTU: return COMPLEX_DOT(dotu);
case BLASMUX_DOTC: return COMPLEX_DOT(dotc);
case BLASMUX_HEMV: NAME(hemv)(LAYOUT UPLO, N, GENERAL_MV); return 0;
case BLASMUX_HBMV: NAME(hbmv)(LAYOUT UPLO, N, K, GENERAL_MV); return 0;
case BLASMUX_HPMV: NAME(hpmv)(LAYOUT UPLO, N, ALPHA, call->a, X, BETA, Y); return 0;
case BLASMUX_GERU: NAME(geru)(LAYOUT M, N, ALPHA, X, Y, A); return 0;
case BLASMUX_GERC: NAME(gerc)(LAYOUT M, N, ALPHA, X, Y, A); return 0;
case BLASMUX_HER: NAME(her)(LAYOUT UPLO, N, REAL_ALPHA, X, A); return 0;
case BLASMUX_HPR: NAME(hpr)(LAYOUT UPLO, N, REAL_ALPHA, X, call->a); return 0;
case BLASMUX_HER2: NAME(her2)(LAYOUT UPLO, N, ALPHA, X, Y, A); return 0;
case BLASMUX_HPR2: NAME(hpr2)(LAYOUT UPLO, N, ALPHA, X, Y, call->a); return 0;
case BLASMUX_GEMM: (call->by_alias ? NAME(gemm3m) : NAME(gemm))(LAYOUT GEMM); return 0;
case BLASMUX_HEMM: NAME(hemm)(LAYOUT SYMM); return 0;
case BLASMUX_HERK: NAME(herk)(LAYOUT UPLO, TRANSA, N, K, REAL_ALPHA, A, REAL_BETA, C); return 0;
case BLASMUX_HER2K: NAME(her2k)(LAYOUT UPLO, TRANSA, N, K, ALPHA, A, B, REAL_BETA, C); return 0;
#else
case BLASMUX_DOT: return NAME(dot)(N, X, Y);
case BLASMUX_SYMV: NAME(symv)(LAYOUT UPLO, N, GENERAL_MV); return 0;
case BLASMUX_SBMV: NAME(sbmv)(LAYOUT UPLO, N, K, GENERAL_MV); return 0;
case BLASMUX_SPMV: NAME(spmv)(LAYOUT UPLO, N, ALPHA, call->a, X, BETA, Y); return 0;
case BLASMUX_GER: NAME(ger)(LAYOUT M, N, ALPHA, X, Y, A); return 0;
case BLASMUX_SYR: NAME(syr)(LAYOUT UPLO, N, ALPHA, X, A); return 0;
case BLASMUX_SPR: NAME(spr)(LAYOUT UPLO, N, ALPHA, X, call->a); return 0;
case BLASMUX_SYR2: NAME(syr2)(LAYOUT UPLO, N, ALPHA, X, Y, A); return 0;
case BLASMUX_SPR2: NAME(spr2)(LAYOUT UPLO, N, ALPHA, X, Y, call->a); return 0;
case BLASMUX_GEMM: NAME(gemm)(LAYOUT GEMM); return 0;
#endif
default: abort();
/* clang-format on */

#undef SPELL
#undef LAYOUT
#undef ORDER
#undef OPTION
#undef INT
#undef REAL_SCALAR
#undef SCALAR
#undef INDEX_SHIFT
#undef COMPLEX_DOT
