/* Decides where split math is both faster than the native routine and as accurate. All sizes here
 * count reals. The limits come from tests/split_math and benchmarks/split_sgemm.c on an H200. */
#include "vendor.h"

#include <cublasLt.h>
#include <sys/param.h>

/* Longer slices are faster, but less accurate on data of a wide range. Shorter ones than these gain
 * too little speed, and longer ones take too much scratch. */
enum { SHORTEST_SLICE = 256, LONGEST_SLICE = 1024 };

/* With less depth the native routine is the more accurate. With a smaller output, or less breadth
 * m n / (m + n), splitting takes about as long as it saves. */
enum { LEAST_DEPTH = 1024, LEAST_AREA = 2048 * 2048, LEAST_BREADTH = 640 };

static bool pays(const struct device *device, const blasmux_call *call, int64_t m, int64_t n,
                 int64_t k) {
    double rows = (double)m * reals_per_element(call), columns = (double)n;
    return call->allows_split_math && device->has_split_kernels &&
           !blasmux_is_double(call->precision) && k * reals_per_element(call) >= LEAST_DEPTH &&
           rows * columns >= LEAST_AREA && rows * columns / (rows + columns) >= LEAST_BREADTH;
}

bool gains_from_halving(void *device, const blasmux_call *call) {
    if (!call->side)
        return pays(device, call, call->n / 2, call->n / 2, call->k);
    int64_t half = (call->side == 'L' ? call->m : call->n) / 2;
    return call->side == 'L' ? pays(device, call, half, call->n, half)
                             : pays(device, call, call->m, half, half);
}

static blasmux_status describe_matrix(cublasLtMatrixLayout_t *layout, const blasmux_call *call,
                                      char transpose, int64_t rows, int64_t columns,
                                      int64_t stride) {
    return CUBLAS(cublasLtMatrixLayoutCreate, layout,
                  call->precision == BLASMUX_S ? CUDA_R_32F : CUDA_C_32F,
                  transpose == 'N' ? rows : columns, transpose == 'N' ? columns : rows, stride);
}

/* To fill the device, cuBLAS often sums several parts of k separately, which also makes it more
 * accurate. Returns how many parts it would choose, or 0 if it does not say. */
static int native_parts(const struct queue *queue, const blasmux_call *call) {
    const cublasOperation_t transa = operation(call->transa), transb = operation(call->transb);
    cublasLtMatmulDesc_t product = NULL;
    cublasLtMatrixLayout_t a = NULL, b = NULL, c = NULL;
    cublasLtMatmulPreference_t limits = NULL;
    cublasLtMatmulHeuristicResult_t best;
    int found = 0, parts = 0;
    bool has_failed = CUBLAS(cublasLtMatmulDescCreate, &product, CUBLAS_COMPUTE_32F_PEDANTIC,
                             call->precision == BLASMUX_S ? CUDA_R_32F : CUDA_C_32F) ||
                      CUBLAS(cublasLtMatmulDescSetAttribute, product, CUBLASLT_MATMUL_DESC_TRANSA,
                             &transa, sizeof transa) ||
                      CUBLAS(cublasLtMatmulDescSetAttribute, product, CUBLASLT_MATMUL_DESC_TRANSB,
                             &transb, sizeof transb) ||
                      describe_matrix(&a, call, call->transa, call->m, call->k, call->a.stride) ||
                      describe_matrix(&b, call, call->transb, call->k, call->n, call->b.stride) ||
                      describe_matrix(&c, call, 'N', call->m, call->n, call->c.stride) ||
                      CUBLAS(cublasLtMatmulPreferenceCreate, &limits) ||
                      CUBLAS(cublasLtMatmulPreferenceSetAttribute, limits,
                             CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                             &(uint64_t){SPLIT_WORKSPACE_BYTES}, sizeof(uint64_t)) ||
                      CUBLAS(cublasLtMatmulAlgoGetHeuristic, (cublasLtHandle_t)queue->handle,
                             product, a, b, c, c, limits, 1, &best, &found) ||
                      found == 0 ||
                      CUBLAS(cublasLtMatmulAlgoConfigGetAttribute, &best.algo,
                             CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &parts, sizeof parts, NULL);
    CUBLAS(cublasLtMatmulPreferenceDestroy, limits);
    CUBLAS(cublasLtMatrixLayoutDestroy, a);
    CUBLAS(cublasLtMatrixLayoutDestroy, b);
    CUBLAS(cublasLtMatrixLayoutDestroy, c);
    CUBLAS(cublasLtMatmulDescDestroy, product);
    return has_failed ? 0 : MAX(parts, 1);
}

/* An eighth of k keeps the worst error below that of one long native sum. The native error falls as
 * the cube root of its number of parts, and with several it no longer grows with k. */
static int accurate_slice(int64_t depth, int parts) {
    enum { SLICES = 8, MOST_PARTS = 4 };
    if (parts > MOST_PARTS)
        return 0;
    int slice = MIN(LONGEST_SLICE, 2 * LONGEST_SLICE / parts / DEPTH_GRAIN * DEPTH_GRAIN);
    for (; slice >= SHORTEST_SLICE; slice -= DEPTH_GRAIN) {
        double excess = (double)depth / SLICES / slice;
        if (excess * excess * excess >= parts)
            return slice;
    }
    return parts == 1 ? SHORTEST_SLICE : 0;
}

int split_slice(struct queue *queue, const blasmux_call *call) {
    /* A graph that the program is capturing could not hold ours. */
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (call->routine != BLASMUX_GEMM || !pays(queue->device, call, call->m, call->n, call->k) ||
        DRIVER(cuStreamIsCapturing, queue->stream, &capture) != BLASMUX_OK ||
        capture != CU_STREAM_CAPTURE_STATUS_NONE ||
        set_modes(queue, queue->math, queue->pointers) != BLASMUX_OK)
        return 0;
    int parts = native_parts(queue, call);
    return parts ? accurate_slice(call->k * reals_per_element(call), parts) : 0;
}
