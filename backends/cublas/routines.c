/* One line for each routine, in cuBLAS's interface with 64-bit sizes. */
#include "vendor.h"

#include <limits.h>

/* A call's arguments as cuBLAS takes them. */
struct arguments {
    cublasHandle_t handle;
    cublasSideMode_t side;
    cublasFillMode_t uplo;
    cublasOperation_t transa, transb;
    cublasDiagType_t diag;
    const void *alpha, *beta;
    void *a, *b, *c, *x, *y, *result;
};

/* Each calls the function for the precision of `call`. */
#define PAIR(single, twice, ...)                                                                   \
    (blasmux_is_double(call->precision) ? CUBLAS(cublas##twice##_64, in->handle, __VA_ARGS__)      \
                                        : CUBLAS(cublas##single##_64, in->handle, __VA_ARGS__))
#define REAL(name, ...) PAIR(S##name, D##name, __VA_ARGS__)
#define COMPLEX(name, ...) PAIR(C##name, Z##name, __VA_ARGS__)
#define NAMED(s, d, c, z, ...)                                                                     \
    (blasmux_is_complex(call->precision) ? PAIR(c, z, __VA_ARGS__) : PAIR(s, d, __VA_ARGS__))
#define EVERY(name, ...) NAMED(S##name, D##name, C##name, Z##name, __VA_ARGS__)

#define M call->m
#define N call->n
#define K call->k
#define ALPHA in->alpha
#define BETA in->beta
#define UPLO in->uplo
#define A in->a, call->a.stride
#define B in->b, call->b.stride
#define C in->c, call->c.stride
#define X in->x, call->x.stride
#define Y in->y, call->y.stride
#define TRIANGLE in->uplo, in->transa, in->diag

static blasmux_status level_1(const blasmux_call *call, const struct arguments *in) {
    switch (call->routine) {
    case BLASMUX_ROT: return NAMED(Srot, Drot, Csrot, Zdrot, N, X, Y, ALPHA, BETA);
    case BLASMUX_ROTM: return REAL(rotm, N, X, Y, in->a);
    case BLASMUX_SWAP: return EVERY(swap, N, X, Y);
    case BLASMUX_SCAL: return EVERY(scal, N, ALPHA, X);
    case BLASMUX_SCAL_REAL: return PAIR(Csscal, Zdscal, N, ALPHA, X);
    case BLASMUX_COPY: return EVERY(copy, N, X, Y);
    case BLASMUX_AXPY: return EVERY(axpy, N, ALPHA, X, Y);
    case BLASMUX_DOT: return REAL(dot, N, X, Y, in->result);
    case BLASMUX_DOTU: return COMPLEX(dotu, N, X, Y, in->result);
    case BLASMUX_DOTC: return COMPLEX(dotc, N, X, Y, in->result);
    case BLASMUX_NRM2: return NAMED(Snrm2, Dnrm2, Scnrm2, Dznrm2, N, X, in->result);
    case BLASMUX_ASUM: return NAMED(Sasum, Dasum, Scasum, Dzasum, N, X, in->result);
    default: return NAMED(Isamax, Idamax, Icamax, Izamax, N, X, in->result);
    }
}

static blasmux_status matrix_vector(const blasmux_call *call, const struct arguments *in) {
    switch (call->routine) {
    case BLASMUX_GEMV: return EVERY(gemv, in->transa, M, N, ALPHA, A, X, BETA, Y);
    case BLASMUX_GBMV:
        return EVERY(gbmv, in->transa, M, N, call->kl, call->ku, ALPHA, A, X, BETA, Y);
    case BLASMUX_SYMV: return REAL(symv, UPLO, N, ALPHA, A, X, BETA, Y);
    case BLASMUX_HEMV: return COMPLEX(hemv, UPLO, N, ALPHA, A, X, BETA, Y);
    case BLASMUX_SBMV: return REAL(sbmv, UPLO, N, K, ALPHA, A, X, BETA, Y);
    case BLASMUX_HBMV: return COMPLEX(hbmv, UPLO, N, K, ALPHA, A, X, BETA, Y);
    case BLASMUX_SPMV: return REAL(spmv, UPLO, N, ALPHA, in->a, X, BETA, Y);
    case BLASMUX_HPMV: return COMPLEX(hpmv, UPLO, N, ALPHA, in->a, X, BETA, Y);
    case BLASMUX_TRMV: return EVERY(trmv, TRIANGLE, N, A, X);
    case BLASMUX_TBMV: return EVERY(tbmv, TRIANGLE, N, K, A, X);
    case BLASMUX_TPMV: return EVERY(tpmv, TRIANGLE, N, in->a, X);
    case BLASMUX_TRSV: return EVERY(trsv, TRIANGLE, N, A, X);
    case BLASMUX_TBSV: return EVERY(tbsv, TRIANGLE, N, K, A, X);
    default: return EVERY(tpsv, TRIANGLE, N, in->a, X);
    }
}

static blasmux_status matrix_update(const blasmux_call *call, const struct arguments *in) {
    switch (call->routine) {
    case BLASMUX_GER: return REAL(ger, M, N, ALPHA, X, Y, A);
    case BLASMUX_GERU: return COMPLEX(geru, M, N, ALPHA, X, Y, A);
    case BLASMUX_GERC: return COMPLEX(gerc, M, N, ALPHA, X, Y, A);
    case BLASMUX_SYR: return REAL(syr, UPLO, N, ALPHA, X, A);
    case BLASMUX_HER: return COMPLEX(her, UPLO, N, ALPHA, X, A);
    case BLASMUX_SPR: return REAL(spr, UPLO, N, ALPHA, X, in->a);
    case BLASMUX_HPR: return COMPLEX(hpr, UPLO, N, ALPHA, X, in->a);
    case BLASMUX_SYR2: return REAL(syr2, UPLO, N, ALPHA, X, Y, A);
    case BLASMUX_HER2: return COMPLEX(her2, UPLO, N, ALPHA, X, Y, A);
    case BLASMUX_SPR2: return REAL(spr2, UPLO, N, ALPHA, X, Y, in->a);
    case BLASMUX_HPR2: return COMPLEX(hpr2, UPLO, N, ALPHA, X, Y, in->a);
    default: /* omatcopy: geam with a second term that beta = 0 leaves unread */
        return EVERY(geam, in->transa, CUBLAS_OP_N, call->transa == 'N' ? M : N,
                     call->transa == 'N' ? N : M, ALPHA, A, BETA, B, B);
    }
}

static blasmux_status level_3(const blasmux_call *call, const struct arguments *in) {
    switch (call->routine) {
    case BLASMUX_GEMM: return EVERY(gemm, in->transa, in->transb, M, N, K, ALPHA, A, B, BETA, C);
    case BLASMUX_GEMMTR: return EVERY(syrkx, UPLO, in->transa, N, K, ALPHA, A, B, BETA, C);
    case BLASMUX_GEMM_BATCH_STRIDED:
        return EVERY(gemmStridedBatched, in->transa, in->transb, M, N, K, ALPHA, A, call->batch.a,
                     B, call->batch.b, BETA, C, call->batch.c, call->batch.count);
    case BLASMUX_SYMM: return EVERY(symm, in->side, UPLO, M, N, ALPHA, A, B, BETA, C);
    case BLASMUX_HEMM: return COMPLEX(hemm, in->side, UPLO, M, N, ALPHA, A, B, BETA, C);
    case BLASMUX_SYRK: return EVERY(syrk, UPLO, in->transa, N, K, ALPHA, A, BETA, C);
    case BLASMUX_HERK: return COMPLEX(herk, UPLO, in->transa, N, K, ALPHA, A, BETA, C);
    case BLASMUX_SYR2K: return EVERY(syr2k, UPLO, in->transa, N, K, ALPHA, A, B, BETA, C);
    case BLASMUX_HER2K: return COMPLEX(her2k, UPLO, in->transa, N, K, ALPHA, A, B, BETA, C);
    case BLASMUX_TRMM: return EVERY(trmm, in->side, TRIANGLE, M, N, ALPHA, A, C, B);
    default: return EVERY(trsm, in->side, TRIANGLE, M, N, ALPHA, A, B);
    }
}

bool cublas_supports(void *device, const blasmux_call *call) {
    (void)device;
    switch (call->routine) {
    case BLASMUX_ROTG:
    case BLASMUX_ROTMG:
    case BLASMUX_DSDOT:
    case BLASMUX_SDSDOT:
    case BLASMUX_CABS1:
    case BLASMUX_IMATCOPY: return false;
    case BLASMUX_OMATCOPY: return call->transa != 'R';
    case BLASMUX_NRM2: return call->x.stride > 0;
    case BLASMUX_GEMMTR: /* syrkx is meant for symmetric results; the tests try it on others */
        return call->transa == 'N' ? call->transb == 'T'
                                   : call->transa == 'T' && call->transb == 'N';
    default: return true;
    }
}

blasmux_status set_modes(struct queue *queue, cublasMath_t math, cublasPointerMode_t pointers) {
    blasmux_status status = BLASMUX_OK;
    if (!queue->handle) {
        cublasHandle_t handle = NULL;
        if ((status = CUBLAS(cublasCreate, &handle)) != BLASMUX_OK)
            return status;
        queue->handle = handle;
        status = CUBLAS(cublasSetStream, handle, queue->stream);
    }
    if (status == BLASMUX_OK && queue->math != math)
        status = CUBLAS(cublasSetMathMode, queue->handle, queue->math = math);
    if (status == BLASMUX_OK && queue->pointers != pointers)
        status = CUBLAS(cublasSetPointerMode, queue->handle, queue->pointers = pointers);
    return status;
}

cublasOperation_t operation(char transpose) {
    return transpose == 'T' ? CUBLAS_OP_T : transpose == 'C' ? CUBLAS_OP_C : CUBLAS_OP_N;
}

static size_t result_size(const blasmux_call *call) {
    if (call->routine == BLASMUX_IAMAX)
        return sizeof(int64_t);
    bool is_real = call->routine == BLASMUX_NRM2 || call->routine == BLASMUX_ASUM;
    return blasmux_element_size(call->precision) >>
           (is_real && blasmux_is_complex(call->precision));
}

blasmux_status clear_runs(const struct queue *queue, CUdeviceptr first, size_t pitch, size_t width,
                          size_t count) {
    if (pitch == width || count == 1)
        return DRIVER(cuMemsetD8Async, first, 0, width * count, queue->stream);
    if (pitch <= INT_MAX)
        return DRIVER(cuMemsetD2D8Async, first, pitch, 0, width, count, queue->stream);
    blasmux_status status = BLASMUX_OK;
    for (size_t i = 0; i < count && status == BLASMUX_OK; i++)
        status = DRIVER(cuMemsetD8Async, first + i * pitch, 0, width, queue->stream);
    return status;
}

/* cuBLAS multiplies the old diagonal by beta as a complex number, so whatever lies in its imaginary
 * parts, which the standard says are not read, could spread to the real ones. */
static blasmux_status clear_imaginary_diagonal(const struct queue *queue,
                                               const blasmux_call *call) {
    size_t size = blasmux_element_size(call->precision);
    return clear_runs(queue, (CUdeviceptr)pointer(call->c, size) + size / 2,
                      (size_t)(call->c.stride + 1) * size, size / 2, (size_t)call->n);
}

blasmux_status compute_natively(struct queue *queue, const blasmux_call *call) {
    bool is_double = blasmux_is_double(call->precision);
    bool has_device_scalars = call->routine == BLASMUX_ROTM ||
                              (call->routine >= BLASMUX_DOT && call->routine <= BLASMUX_IAMAX);
    /* Only the pedantic mode keeps floats exact when the environment asks for TF32. It would cost
     * doubles their tensor cores, which round correctly anyway. */
    blasmux_status status =
        set_modes(queue, is_double ? CUBLAS_DEFAULT_MATH : CUBLAS_PEDANTIC_MATH,
                  has_device_scalars ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
    if (status == BLASMUX_OK && call->beta.re != 0 &&
        (call->routine == BLASMUX_HERK || call->routine == BLASMUX_HER2K))
        status = clear_imaginary_diagonal(queue, call);
    if (status != BLASMUX_OK)
        return status;
    /* A real scalar is the first half of a complex one. */
    const cuDoubleComplex doubles[] = {{call->alpha.re, call->alpha.im},
                                       {call->beta.re, call->beta.im}};
    const cuComplex floats[] = {cuComplexDoubleToFloat(doubles[0]),
                                cuComplexDoubleToFloat(doubles[1])};
    size_t size = blasmux_element_size(call->precision);
    const struct arguments in = {
        .handle = queue->handle,
        .side = call->side == 'L' ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT,
        .uplo = call->uplo == 'U' ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER,
        .transa = operation(call->transa),
        .transb = operation(call->transb),
        .diag = call->diag == 'U' ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT,
        .alpha = is_double ? (const void *)&doubles[0] : &floats[0],
        .beta = is_double ? (const void *)&doubles[1] : &floats[1],
        .a = pointer(call->a, size),
        .b = pointer(call->b, size),
        .c = pointer(call->c, size),
        .x = pointer(call->x, size),
        .y = pointer(call->y, size),
        .result = pointer(call->result, result_size(call)),
    };
    if (call->routine >= BLASMUX_GEMM)
        return level_3(call, &in);
    if (call->routine >= BLASMUX_GER)
        return matrix_update(call, &in);
    return call->routine >= BLASMUX_GEMV ? matrix_vector(call, &in) : level_1(call, &in);
}
