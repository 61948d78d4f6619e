/* Runs a check in every precision and interface, on small operands between guard pages.
 * TEST_PRECISIONS, such as "sd", leaves the other precisions out. */
#ifndef BLAS_VARIANTS_H
#define BLAS_VARIANTS_H

#include "support/problem.h"
#include "support/test.h"

/* Literal arrays, as two arguments: the count and the values. */
#define LIST(type, ...) LENGTH(((type[]){__VA_ARGS__})), ((const type[]){__VA_ARGS__})
#define VALUES(...) LIST(double complex, __VA_ARGS__)
#define ROUTINES(...) LIST(blasmux_routine, __VA_ARGS__)

#define MATRIX_VECTOR_PRODUCTS                                                                     \
    BLASMUX_GEMV, BLASMUX_GBMV, BLASMUX_SYMV, BLASMUX_HEMV, BLASMUX_SBMV, BLASMUX_HBMV,            \
        BLASMUX_SPMV, BLASMUX_HPMV
#define HERMITIAN_VECTOR_UPDATES BLASMUX_HER, BLASMUX_HPR, BLASMUX_HER2, BLASMUX_HPR2
#define VECTOR_UPDATES                                                                             \
    BLASMUX_GER, BLASMUX_GERU, BLASMUX_GERC, BLASMUX_SYR, BLASMUX_SPR, BLASMUX_SYR2, BLASMUX_SPR2, \
        HERMITIAN_VECTOR_UPDATES
#define VECTOR_SOLVES BLASMUX_TRSV, BLASMUX_TBSV, BLASMUX_TPSV
#define VECTOR_TRIANGLES BLASMUX_TRMV, BLASMUX_TBMV, BLASMUX_TPMV, VECTOR_SOLVES
#define RANK_UPDATES BLASMUX_SYRK, BLASMUX_HERK, BLASMUX_SYR2K, BLASMUX_HER2K
#define LEVEL_3                                                                                    \
    BLASMUX_GEMM, BLASMUX_GEMMTR, BLASMUX_SYMM, BLASMUX_HEMM, RANK_UPDATES, BLASMUX_TRMM,          \
        BLASMUX_TRSM

bool is_tested(blasmux_routine routine, blasmux_precision precision);

/* The check gets a valid call without arrays: left, lower, not transposed, no band, beta = 0, and
 * 1 for every other number. The arrays that it makes last until it returns. */
void for_each_variant(void (*check)(struct blas_call call), int count,
                      const blasmux_routine *routines);

void *array_of(const struct blas_call *call, int count, const double complex *values);
void *filled_array(const struct blas_call *call, int count, double complex value);

/* Any later write to the arrays made so far is a crash. */
void freeze_arrays(void);

/* A random problem with the call's routine, precision and interface, and another seed each time. */
struct problem problem_like(const struct blas_call *call, int m, int n, int k);

/* Allows four unit roundoffs. An expected NaN asks for a NaN in the real part. */
void assert_value(const struct blas_call *call, double complex got, double complex expected);
void assert_array(const struct blas_call *call, const void *array, int count,
                  const double complex *expected);

#endif
