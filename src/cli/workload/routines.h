/* Every routine as the command sees it, generated from the routine table. */
#ifndef CLI_WORKLOAD_ROUTINES_H
#define CLI_WORKLOAD_ROUTINES_H

#include "call/shape.h"

enum {
    OPTION_SIDE,
    OPTION_UPLO,
    OPTION_TRANSA,
    OPTION_TRANSB,
    OPTION_DIAG,
    OPTION_LAYOUT,
    OPTION_COUNT
};

/* Sizes that do not grow with the others: the widths of a band, and the length of a batch. */
enum { COUNT_K, COUNT_KL, COUNT_KU, COUNT_BATCH, COUNT_KINDS };

enum { SCALAR_ALPHA, SCALAR_BETA, SCALAR_COUNT };

enum entrance {
    THROUGH_FORTRAN,
    THROUGH_CBLAS,
    THROUGH_BUFFERS,
    THROUGH_FORTRAN_64,
    THROUGH_CBLAS_64,
    ENTRANCE_COUNT
};

/* NVBLAS takes a double complex scalar as a cuDoubleComplex, which is aligned to its size. */
struct stored_scalar {
    _Alignas(sizeof(blasmux_scalar)) char bytes[sizeof(blasmux_scalar)];
};

struct invocation {
    void *function;
    blasmux_queue *queue; /* for buffers, which are then the operands' bases */
    blasmux_call call;
    struct stored_scalar alpha, beta; /* in the call's precision */
};

/* The lists hold the routine's own names for its arguments, and NULL for those that it lacks. */
struct routine {
    const char *stem; /* the name without its precision */
    blasmux_routine id;
    const char *sizes; /* "mnk", in the routine's own order */
    const char *options[OPTION_COUNT], *counts[COUNT_KINDS], *scalars[SCALAR_COUNT];
    const char *strides[OPERAND_COUNT];
    blasmux_status (*invokers[PRECISION_COUNT][ENTRANCE_COUNT])(const struct invocation *);
};

extern const struct routine ROUTINES[BLASMUX_ROUTINE_COUNT];

#endif
