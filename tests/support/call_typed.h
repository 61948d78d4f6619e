/* How each interface spells a name and passes an argument. call.c includes this file once for each
 * precision. */

static double complex JOIN(call_fortran_, LETTER)(const struct blas_call *call) {
#define SPELL(prefix, stem) JOIN(JOIN(prefix, stem), _)
#define LAYOUT
#define ORDER "C"
#define OPTION(field, letters, first) &call->field
#define INT(field) &call->field
#define REAL_SCALAR(field) (&(REAL){(REAL)creal(call->field)})
#define SCALAR(field) (&(ELEMENT){(ELEMENT)call->field})
#define INDEX_SHIFT 0
#define COMPLEX_DOT(stem) NAME(stem)(N, X, Y)
    switch (call->routine) {
#include "support/call_cases.h"
    }
}

static double complex JOIN(call_cblas_, LETTER)(const struct blas_call *call) {
#define SPELL(prefix, stem) JOIN(cblas_, JOIN(prefix, stem))
#define LAYOUT ORDER,
#define ORDER (call->interface == CBLAS_ROWS ? CblasRowMajor : CblasColMajor)
#define OPTION(field, letters, first) cblas_option(call->field, letters, first)
#define INT(field) call->field
#define REAL_SCALAR(field) (REAL) creal(call->field)
#define INDEX_SHIFT 1
#define COMPLEX_DOT(stem) (NAME(stem##_sub)(N, X, Y, &result), result)
#if IS_COMPLEX
#define SCALAR(field) (&(ELEMENT){(ELEMENT)call->field})
    ELEMENT result = NAN;
#else
#define SCALAR REAL_SCALAR
#endif
    switch (call->routine) {
#include "support/call_cases.h"
    }
}

#undef LETTER
#undef REAL
#undef ELEMENT
#undef IS_COMPLEX
#undef REAL_RESULT
#undef REAL_FACTOR
