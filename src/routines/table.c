/* Every routine, described once. The order numbers the routines for plug-ins: add at the end. */
#include "routines/table.h"

#define X_N(access) .x = {access, "vector(n)"}
#define Y_N(access) .y = {access, "vector(n)"}
#define RESULT(element) .result = {OUT, "scalars(1)", element}
#define DOT "n x incx y incy"

#define GENERAL_VECTORS                                                                            \
    .x = {IN, "vector(pick(transa, n, m))"}, .y = {SCALED, "vector(pick(transa, m, n))"}
#define FULL(access) .a = {access, "triangle(uplo, n, diag)"}
#define BANDED(access) .a = {access, "triangle_band(uplo, n, k)"}
#define PACKED(access) .a = {access, "packed(n)"}
#define FULL_MV "uplo n alpha a lda x incx beta y incy"
#define BANDED_MV "uplo n k alpha a lda x incx beta y incy"
#define PACKED_MV "uplo n alpha ap=a x incx beta y incy"
#define FULL_TRIANGLE "uplo trans=transa diag n a lda x incx"
#define BANDED_TRIANGLE "uplo trans=transa diag n k a lda x incx"
#define PACKED_TRIANGLE "uplo trans=transa diag n ap=a x incx"
#define OUTER "m n alpha x incx y incy a lda"
#define OUTER_OPERANDS .x = {IN, "vector(m)"}, Y_N(IN), .a = {INOUT, "matrix('N', m, n)"}
#define FULL_R "uplo n alpha x incx a lda"
#define PACKED_R "uplo n alpha x incx ap=a"
#define FULL_R2 "uplo n alpha x incx y incy a lda"
#define PACKED_R2 "uplo n alpha x incx y incy ap=a"

#define GEMM_OPERANDS                                                                              \
    .a = {IN, "matrix(transa, m, k)"}, .b = {IN, "matrix(transb, k, n)"},                          \
    .c = {SCALED, "matrix('N', m, n)"}
#define SIDE_A .a = {IN, "triangle(uplo, side == 'L' ? m : n, diag)"}
#define SYMM "side uplo m n alpha a lda b ldb beta c ldc"
#define SYMM_OPERANDS SIDE_A, .b = {IN, "matrix('N', m, n)"}, .c = {SCALED, "matrix('N', m, n)"}
#define TRMM "side uplo transa diag m n alpha a lda b ldb"
#define TRMM_OPERANDS SIDE_A, .b = {INOUT, "matrix('N', m, n)"}
#define SYRK "uplo trans=transa n k alpha a lda beta c ldc"
#define SYR2K "uplo trans=transa n k alpha a lda b ldb beta c ldc"
#define SYRK_OPERANDS .a = {IN, "matrix(transa, n, k)"}, .c = {SCALED, "triangle(uplo, n, diag)"}
#define SYR2K_OPERANDS SYRK_OPERANDS, .b = {IN, "matrix(transa, n, k)"}
#define UPDATE (RANK_UPDATE | FLIP_TRANSPOSE)

/* clang-format off */
const struct routine_entry ROUTINE_TABLE[] = {
    {"rotg", 1, "sdcz", "a b c s=x", IN_CORE,
     .a = {INOUT, "scalars(1)"}, .b = {INOUT, "scalars(1)"},
     .c = {OUT, "scalars(1)", OF_REAL}, .x = {OUT, "scalars(1)"}},
    {"rotmg", 1, "sd", "d1=a d2=b x1=x y1=alpha param=c",
     .a = {INOUT, "scalars(1)"}, .b = {INOUT, "scalars(1)"},
     .x = {INOUT, "scalars(1)"}, .c = {INOUT, "scalars(5)"}},
    {"rot", 1, "sdcz", "n x incx y incy c=alpha s=beta", REAL_ALPHA | REAL_BETA,
     X_N(INOUT), Y_N(INOUT), .spellings = "srot drot csrot zdrot"},
    {"rotm", 1, "sd", "n x incx y incy param=a", X_N(INOUT), Y_N(INOUT), .a = {IN, "scalars(5)"}},
    {"swap", 1, "sdcz", DOT, X_N(INOUT), Y_N(INOUT)},
    {"scal", 1, "sdcz", "n alpha x incx", POSITIVE_STEP, X_N(INOUT)},
    {"scal_real", 1, "cz", "n alpha x incx", POSITIVE_STEP | REAL_ALPHA, X_N(INOUT),
     .spellings = "csscal zdscal"},
    {"copy", 1, "sdcz", DOT, X_N(IN), Y_N(OUT)},
    {"axpy", 1, "sdcz", "n alpha x incx y incy", ALPHA_CANCELS, X_N(IN), Y_N(INOUT)},
    {"axpby", 1, "sdcz", "n alpha x incx beta y incy", ALPHA_CANCELS | OPTIONAL,
     X_N(IN), Y_N(SCALED)},
    {"dot", 1, "sd", DOT, X_N(IN), Y_N(IN), RESULT(OF_PRECISION)},
    {"dotu", 1, "cz", DOT, X_N(IN), Y_N(IN), RESULT(OF_PRECISION)},
    {"dotc", 1, "cz", DOT, X_N(IN), Y_N(IN), RESULT(OF_PRECISION)},
    {"dsdot", 1, "s", DOT, IN_CORE, X_N(IN), Y_N(IN), RESULT(OF_DOUBLE), .spellings = "dsdot"},
    {"sdsdot", 1, "s", "n alpha x incx y incy", IN_CORE, X_N(IN), Y_N(IN), RESULT(OF_PRECISION),
     .spellings = "sdsdot"},
    {"nrm2", 1, "sdcz", "n x incx", X_N(IN), RESULT(OF_REAL),
     .spellings = "snrm2 dnrm2 scnrm2 dznrm2"},
    {"asum", 1, "sdcz", "n x incx", POSITIVE_STEP, X_N(IN), RESULT(OF_REAL),
     .spellings = "sasum dasum scasum dzasum"},
    {"iamax", 1, "sdcz", "n x incx", POSITIVE_STEP, X_N(IN), RESULT(OF_INDEX),
     .spellings = "isamax idamax icamax izamax"},
    {"cabs1", 1, "cz", "z=x", IN_CORE, .x = {IN, "scalars(1)"}, RESULT(OF_REAL),
     .spellings = "scabs1 dcabs1"},

    {"gemv", 2, "sdcz", "trans=transa m n alpha a lda x incx beta y incy", FLIP_TRANSPOSE,
     .a = {IN, "matrix('N', m, n)"}, GENERAL_VECTORS},
    {"gbmv", 2, "sdcz", "trans=transa m n kl ku alpha a lda x incx beta y incy", FLIP_TRANSPOSE,
     .a = {IN, "band(m, n, kl, ku)"}, GENERAL_VECTORS},
    {"symv", 2, "sd", FULL_MV, FULL(IN), X_N(IN), Y_N(SCALED)},
    {"hemv", 2, "cz", FULL_MV, HERMITIAN, FULL(IN), X_N(IN), Y_N(SCALED)},
    {"sbmv", 2, "sd", BANDED_MV, BANDED(IN), X_N(IN), Y_N(SCALED)},
    {"hbmv", 2, "cz", BANDED_MV, HERMITIAN, BANDED(IN), X_N(IN), Y_N(SCALED)},
    {"spmv", 2, "sd", PACKED_MV, PACKED(IN), X_N(IN), Y_N(SCALED)},
    {"hpmv", 2, "cz", PACKED_MV, HERMITIAN, PACKED(IN), X_N(IN), Y_N(SCALED)},
    {"trmv", 2, "sdcz", FULL_TRIANGLE, FLIP_TRANSPOSE, FULL(IN), X_N(INOUT)},
    {"tbmv", 2, "sdcz", BANDED_TRIANGLE, FLIP_TRANSPOSE, BANDED(IN), X_N(INOUT)},
    {"tpmv", 2, "sdcz", PACKED_TRIANGLE, FLIP_TRANSPOSE, PACKED(IN), X_N(INOUT)},
    {"trsv", 2, "sdcz", FULL_TRIANGLE, FLIP_TRANSPOSE, FULL(IN), X_N(INOUT)},
    {"tbsv", 2, "sdcz", BANDED_TRIANGLE, FLIP_TRANSPOSE, BANDED(IN), X_N(INOUT)},
    {"tpsv", 2, "sdcz", PACKED_TRIANGLE, FLIP_TRANSPOSE, PACKED(IN), X_N(INOUT)},
    {"ger", 2, "sd", OUTER, SWAP_INPUTS, OUTER_OPERANDS},
    {"geru", 2, "cz", OUTER, SWAP_INPUTS, OUTER_OPERANDS},
    {"gerc", 2, "cz", OUTER, SWAP_INPUTS, OUTER_OPERANDS},
    {"syr", 2, "sd", FULL_R, X_N(IN), FULL(INOUT)},
    {"her", 2, "cz", FULL_R, HERMITIAN | REAL_ALPHA, X_N(IN), FULL(INOUT)},
    {"spr", 2, "sd", PACKED_R, X_N(IN), PACKED(INOUT)},
    {"hpr", 2, "cz", PACKED_R, HERMITIAN | REAL_ALPHA, X_N(IN), PACKED(INOUT)},
    {"syr2", 2, "sd", FULL_R2, X_N(IN), Y_N(IN), FULL(INOUT)},
    {"her2", 2, "cz", FULL_R2, HERMITIAN, X_N(IN), Y_N(IN), FULL(INOUT)},
    {"spr2", 2, "sd", PACKED_R2, X_N(IN), Y_N(IN), PACKED(INOUT)},
    {"hpr2", 2, "cz", PACKED_R2, HERMITIAN, X_N(IN), Y_N(IN), PACKED(INOUT)},
    {"omatcopy", 2, "sdcz", "trans=transa m n alpha a lda b ldb", MATRIX_COPY | OPTIONAL,
     .a = {IN, "matrix('N', m, n)"}, .b = {OUT, "matrix(transa, m, n)"}},
    /* An operand that is no argument, as b here, lies in the memory of a. */
    {"imatcopy", 2, "sdcz", "trans=transa m n alpha a lda ldb", MATRIX_COPY | IN_CORE,
     .a = {INOUT, "matrix('N', m, n)"}, .b = {OUT, "matrix(transa, m, n)"}},

    {"gemm", 3, "sdcz", "transa transb m n k alpha a lda b ldb beta c ldc", SWAP_INPUTS,
     GEMM_OPERANDS, .alias = "gemm3m", .alias_precisions = "cz"},
    {"gemmtr", 3, "sdcz", "uplo transa transb n k alpha a lda b ldb beta c ldc",
     SWAP_INPUTS | IN_CORE, SYRK_OPERANDS, .b = {IN, "matrix(transb, k, n)"},
     .alias = "gemmt", .alias_precisions = "sdcz"},
    {"symm", 3, "sdcz", SYMM, SYMM_OPERANDS},
    {"hemm", 3, "cz", SYMM, HERMITIAN, SYMM_OPERANDS},
    {"syrk", 3, "sdcz", SYRK, UPDATE, SYRK_OPERANDS},
    {"herk", 3, "cz", SYRK, UPDATE | HERMITIAN | REAL_ALPHA | REAL_BETA, SYRK_OPERANDS},
    {"syr2k", 3, "sdcz", SYR2K, UPDATE, SYR2K_OPERANDS},
    {"her2k", 3, "cz", SYR2K, UPDATE | HERMITIAN | REAL_BETA, SYR2K_OPERANDS},
    {"trmm", 3, "sdcz", TRMM, TRMM_OPERANDS},
    {"trsm", 3, "sdcz", TRMM, TRMM_OPERANDS},
    {"gemm_batch_strided", 3, "sdcz",
     "transa transb m n k alpha a lda stridea=batch.a b ldb strideb=batch.b beta c ldc "
     "stridec=batch.c batch_size=batch.count", SWAP_INPUTS | IN_CORE, GEMM_OPERANDS},
};
/* clang-format on */

const size_t ROUTINE_TABLE_SIZE = sizeof ROUTINE_TABLE / sizeof *ROUTINE_TABLE;
