/* A BLAS that counts its calls, and a module that uses it. Both are built in several dialects. */
#ifndef RUN_FAKE_H
#define RUN_FAKE_H

#include <blasmux.h>

#ifdef IS_WIDE
typedef int64_t integer;
#else
typedef int integer;
#endif

#ifdef IS_WHEEL
#define FORTRAN_NAME(stem) scipy_##stem##_64_
#define C_NAME(stem) scipy_##stem##64_
#else
#define FORTRAN_NAME(stem) stem##_
#define C_NAME(stem) stem
#endif

enum { COLUMN_MAJOR = 102, NO_TRANSPOSE = 111 };

struct fake_counts {
    int products, bad_arguments, thread_questions;
};

BLASMUX_API const struct fake_counts *get_fake_counts(void);

/* Neither operand is ever transposed. */
BLASMUX_API void FORTRAN_NAME(dgemm)(const char *transa, const char *transb, const integer *m,
                                     const integer *n, const integer *k, const double *alpha,
                                     const double *a, const integer *lda, const double *b,
                                     const integer *ldb, const double *beta, double *c,
                                     const integer *ldc);
BLASMUX_API void C_NAME(cblas_dgemm)(int layout, int transa, int transb, integer m, integer n,
                                     integer k, double alpha, const double *a, integer lda,
                                     const double *b, integer ldb, double beta, double *c,
                                     integer ldc);

/* The module's: one product of that order through each interface. Returns how many were right. */
BLASMUX_API int multiply_twice(int order);

/* Likewise, with a k that is negative, and large in its low half if the integers are wide. */
BLASMUX_API void call_badly(void);

#endif
