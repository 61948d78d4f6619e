/* Calls ?gemm_batch_strided by the public prototypes. */
#include "host_batch.h"

#include "support/random.h"

#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <string.h>

blasmux_call draw_batch(uint64_t *seed, blasmux_precision precision, int m, int n, int k,
                        int count) {
    blasmux_call call = {BLASMUX_GEMM_BATCH_STRIDED, precision,
                         .layout = random_letter(seed, "CR")};
    call = draw_call(seed, &call, 1, 1);
    call.m = m, call.n = n, call.k = k, call.batch.count = count;
    draw_spacing(seed, &call);
    return call;
}

static CBLAS_TRANSPOSE transpose(char letter) {
    static const char LETTERS[] = "NTC";
    return CblasNoTrans + (int)(strchrnul(LETTERS, letter) - LETTERS);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name */
#define OPERAND(INT, place, name) first_address(call, place), INT(name.stride), INT(batch.name)
#define NUMBERS(INT, alpha, beta)                                                                  \
    INT(m), INT(n), INT(k), alpha, OPERAND(INT, AT_A, a), OPERAND(INT, AT_B, b), beta,             \
        OPERAND(INT, AT_C, c), INT(batch.count)
#define BY_VALUE(field) ((int)call->field)
#define BY_ADDRESS(field) (&(int){(int)call->field})
#define FORTRAN_ARGUMENTS                                                                          \
    &call->transa, &call->transb, NUMBERS(BY_ADDRESS, (void *)&alpha, (void *)&beta)
#define CBLAS_ARGUMENTS(alpha, beta)                                                               \
    call->layout == 'R' ? CblasRowMajor : CblasColMajor, transpose(call->transa),                  \
        transpose(call->transb), NUMBERS(BY_VALUE, alpha, beta)

void run_host_batch(const blasmux_call *call, bool prefers_fortran) {
    double complex alpha, beta;
    element_set(call->precision, &alpha, 0, complex_of(call->alpha.re, call->alpha.im));
    element_set(call->precision, &beta, 0, complex_of(call->beta.re, call->beta.im));
    if (prefers_fortran && call->layout == 'C') {
        switch (call->precision) {
        case BLASMUX_S: sgemm_batch_strided_(FORTRAN_ARGUMENTS); return;
        case BLASMUX_D: dgemm_batch_strided_(FORTRAN_ARGUMENTS); return;
        case BLASMUX_C: cgemm_batch_strided_(FORTRAN_ARGUMENTS); return;
        default: zgemm_batch_strided_(FORTRAN_ARGUMENTS); return;
        }
    }
    double first = call->alpha.re, second = call->beta.re;
    switch (call->precision) {
    case BLASMUX_S: cblas_sgemm_batch_strided(CBLAS_ARGUMENTS((float)first, (float)second)); return;
    case BLASMUX_D: cblas_dgemm_batch_strided(CBLAS_ARGUMENTS(first, second)); return;
    case BLASMUX_C: cblas_cgemm_batch_strided(CBLAS_ARGUMENTS(&alpha, &beta)); return;
    default: cblas_zgemm_batch_strided(CBLAS_ARGUMENTS(&alpha, &beta));
    }
}
