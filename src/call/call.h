/* Small questions about a call description, its scalars and its operands. */
#ifndef CALL_CALL_H
#define CALL_CALL_H

#include "routines/routine.h"

#include <string.h>
#include <sys/param.h>

#define ZERO ((blasmux_scalar){0, 0})
#define ONE ((blasmux_scalar){1, 0})

/* By the bits below the signs, which takes one branch where comparing takes two for each part. */
ALWAYS_INLINE bool is_zero(blasmux_scalar value) {
    union {
        double number;
        uint64_t bits;
    } re = {value.re}, im = {value.im};
    return (re.bits | im.bits) << 1 == 0;
}

ALWAYS_INLINE bool is_one(blasmux_scalar value) {
    return value.re == 1 && value.im == 0;
}

ALWAYS_INLINE blasmux_scalar conjugate_of(blasmux_scalar value) {
    return (blasmux_scalar){value.re, -value.im};
}

/* For an argument of a real call. Passing a member whole would force its structure into memory. */
ALWAYS_INLINE blasmux_scalar by_parts(const blasmux_scalar *value) {
    return (blasmux_scalar){value->re, value->im};
}

ALWAYS_INLINE blasmux_precision real_precision(blasmux_precision precision) {
    return blasmux_is_double(precision) ? BLASMUX_D : BLASMUX_S;
}

ALWAYS_INLINE blasmux_scalar load_scalar(blasmux_precision precision, const void *address) {
    const float *floats = address;
    const double *doubles = address;
    switch (precision) {
    case BLASMUX_S: return (blasmux_scalar){floats[0], 0};
    case BLASMUX_D: return (blasmux_scalar){doubles[0], 0};
    case BLASMUX_C: return (blasmux_scalar){floats[0], floats[1]};
    default: return (blasmux_scalar){doubles[0], doubles[1]};
    }
}

ALWAYS_INLINE void store_scalar(blasmux_precision precision, void *address, blasmux_scalar value) {
    const float floats[] = {(float)value.re, (float)value.im};
    const void *source = blasmux_is_double(precision) ? (const void *)&value : floats;
    memcpy(address, source, blasmux_element_size(precision));
}

ALWAYS_INLINE blasmux_operand *operand_in(blasmux_call *call, enum operand operand) {
    blasmux_operand *const operands[] = {&call->a, &call->b, &call->c,
                                         &call->x, &call->y, &call->result};
    return operands[operand];
}

ALWAYS_INLINE blasmux_operand operand_of(const blasmux_call *call, enum operand operand) {
    return *operand_in((blasmux_call *)call, operand);
}

/* For operands in host memory. */
ALWAYS_INLINE void *address_of(blasmux_operand operand, blasmux_precision precision) {
    return (char *)operand.base + operand.offset * (int64_t)blasmux_element_size(precision);
}

/* The part of a matrix from (row, column) on. */
static inline blasmux_operand corner_at(blasmux_operand matrix, int64_t row, int64_t column) {
    matrix.offset += row + column * matrix.stride;
    return matrix;
}

/* A vector with a negative increment starts at its far end. */
static inline blasmux_operand first_element(blasmux_operand vector, int64_t length) {
    if (vector.stride < 0)
        vector.offset -= (length - 1) * vector.stride;
    return vector;
}

ALWAYS_INLINE bool is_transposed(char transpose) {
    return transpose == 'T' || transpose == 'C';
}

static inline const char *name_of(const blasmux_call *call) {
    return TRAITS[call->routine].names[call->precision];
}

/* ---- Level 3: an output of rows x columns, each element a sum of `depth` products ------------ */

ALWAYS_INLINE int64_t output_rows(const blasmux_call *call) {
    return TRAITS[call->routine].has_m ? call->m : call->n;
}

ALWAYS_INLINE int64_t depth_of(const blasmux_call *call) {
    if (TRAITS[call->routine].has_k)
        return call->k;
    return call->side == 'L' ? call->m : call->n;
}

ALWAYS_INLINE bool is_in_place(const blasmux_call *call) {
    return call->routine == BLASMUX_TRMM || call->routine == BLASMUX_TRSM;
}

ALWAYS_INLINE enum operand output_of(const blasmux_call *call) {
    return is_in_place(call) ? OPERAND_B : OPERAND_C;
}

/* The gemm of which a gemmtr is one triangle. */
static inline blasmux_call gemm_around(const blasmux_call *gemmtr) {
    blasmux_call gemm = *gemmtr;
    gemm.routine = BLASMUX_GEMM;
    gemm.m = gemm.n;
    gemm.uplo = 0;
    return gemm;
}

ALWAYS_INLINE bool is_batch(const blasmux_call *call) {
    return call->routine == BLASMUX_GEMM_BATCH_STRIDED;
}

static inline int64_t batch_step(const blasmux_call *call, enum operand operand) {
    return operand == OPERAND_A   ? call->batch.a
           : operand == OPERAND_B ? call->batch.b
                                  : call->batch.c;
}

/* Some of a batch's products, from `first` on. A single one is a plain gemm. */
static inline blasmux_call part_of_batch(blasmux_call call, int64_t first, int64_t count) {
    call.a.offset += first * call.batch.a;
    call.b.offset += first * call.batch.b;
    call.c.offset += first * call.batch.c;
    call.batch.count = count;
    if (count == 1)
        call.routine = BLASMUX_GEMM;
    return call;
}

/* Real multiplications and additions. */
ALWAYS_INLINE double flops_of(const blasmux_call *call) {
    bool is_half = is_in_place(call) || call->routine == BLASMUX_GEMMTR ||
                   call->routine == BLASMUX_SYRK || call->routine == BLASMUX_HERK;
    double each = (is_half ? 1 : 2) * (blasmux_is_complex(call->precision) ? 4 : 1);
    if (is_batch(call))
        each *= (double)call->batch.count;
    return each * (double)output_rows(call) * (double)call->n * (double)depth_of(call);
}

#endif
