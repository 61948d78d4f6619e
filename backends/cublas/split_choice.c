/* Decides where split math is both faster than the native routine and as accurate. Sizes count
 * reals, but for volumes. The limits come from tests/split_math and benchmarks/split_sgemm.c on an
 * H200. */
#include "vendor.h"

#include <cublasLt.h>
#include <sys/param.h>

/* Longer slices are faster, but less accurate on data of a wide range. Shorter ones than these gain
 * too little speed, and longer ones take too much scratch. */
enum { SHORTEST_SLICE = 256, LONGEST_SLICE = 1024 };

struct least {
    double depth, area, breadth; /* k, m n, and m n / (m + n) */
};

/* With less depth the native routine is the more accurate. With a smaller output, or less breadth,
 * splitting takes about as long as it saves. */
static const struct least ALONE = {1024, 2048 * 2048, 640};

/* A part of a larger product is summed in that product's slices, so only its speed matters. It can
 * be smaller, since the engine runs two at a time. */
static const struct least AS_PART = {512, 1000 * 1000, 400};

/* A call from host memory with a smaller m n k is faster in narrow tiles. Routines whose native
 * kernels are slow gain soonest. The times are in ms, for narrow tiles and then wide ones. */
static double least_wide_volume(const blasmux_call *call) {
    const double sgemm = 6e10;          /* 3500: 3.0 and 3.2; 4096: 4.2 and 4.1 */
    const double cgemm = 1.5e10;        /* 2048: 2.2 and 2.4; 3000: 5.2 and 4.6 */
    const double complex_update = 3e10; /* csyr2k 3329 1190: 4.1 and 5.3; 4524 4819: 21 and 16 */
    const double others = 1e10;         /* ssyrk 2304: 1.6 and 1.1; ctrsm 2048: 2.4 and 2.6 */
    bool is_complex = blasmux_is_complex(call->precision);
    if (call->routine == BLASMUX_GEMM)
        return is_complex ? cgemm : sgemm;
    return is_complex && !call->side ? complex_update : others;
}

static bool is_symmetric(const blasmux_call *call) {
    return call->routine == BLASMUX_SYMM || call->routine == BLASMUX_HEMM;
}

blasmux_call full_product(const blasmux_call *call) {
    blasmux_call product = *call;
    product.routine = BLASMUX_GEMM;
    if (call->side) {
        product.k = call->side == 'L' ? call->m : call->n;
        product.transa = product.transb = 'N';
        if (call->side == 'R') {
            product.a = call->b;
            product.b = call->a;
        }
    } else if (call->uplo) {
        product.m = call->n;
        if (call->routine != BLASMUX_GEMMTR)
            product.transb = call->transa == 'N' ? 'T' : 'N';
        if (call->routine == BLASMUX_SYRK || call->routine == BLASMUX_HERK)
            product.b = call->a;
    }
    return product;
}

static bool pays(const struct device *device, const blasmux_call *product, struct least least) {
    double reals = reals_per_element(product);
    double rows = (double)product->m * reals, columns = (double)product->n;
    return device->has_split_kernels && !blasmux_is_double(product->precision) &&
           (double)product->k * reals >= least.depth && rows * columns >= least.area &&
           rows * columns / (rows + columns) >= least.breadth;
}

/* The split kernel fills in a symmetric matrix as it reads, if its order fits in one tile. */
static bool is_one_product(const blasmux_call *call) {
    int64_t order = call->side == 'L' ? call->m * reals_per_element(call) : call->n;
    return call->routine == BLASMUX_GEMM || (is_symmetric(call) && order <= SPLIT_TILE);
}

bool gains_from_halving(void *device, const blasmux_call *call) {
    blasmux_call block = full_product(call);
    block.m /= call->side == 'R' ? 1 : 2;
    block.n /= call->side == 'L' ? 1 : 2;
    block.k /= call->side ? 2 : 1;
    return call->allows_split_math && !is_one_product(call) && pays(device, &block, ALONE);
}

static bool is_worth_wide_tiles(const struct device *device, const blasmux_call *call) {
    const blasmux_call product = full_product(call);
    double volume = (double)product.m * (double)product.n * (double)product.k;
    return pays(device, &product, ALONE) && volume >= least_wide_volume(call);
}

bool wants_wide_tiles(void *device, const blasmux_call *call) {
    return call->allows_split_math && is_worth_wide_tiles(device, call);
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

static int slice_for(const struct queue *queue, const blasmux_call *call) {
    const blasmux_call product = full_product(call);
    /* The errors of cuBLAS's symm and hemm are those of one long sum on every shape tested. */
    int parts = is_symmetric(call) ? 1 : native_parts(queue, &product);
    return parts ? accurate_slice(product.k * reals_per_element(call), parts) : 0;
}

/* An element's error depends on the length of the slices and on their number, not on how the output
 * is tiled or the slices are grouped. So parts take the slices that `whole` would get on resident
 * data. The sums of trmm and trsm differ in length, so their parts are judged alone. */
int split_slice(struct queue *queue, const blasmux_call *call, const blasmux_call *whole) {
    if (!call->allows_split_math || !is_one_product(call))
        return 0;
    const blasmux_call product = full_product(call);
    bool is_part = whole && !whole->diag && is_worth_wide_tiles(queue->device, whole);
    /* A graph that the program is capturing could not hold ours. */
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (!pays(queue->device, &product, is_part ? AS_PART : ALONE) ||
        DRIVER(cuStreamIsCapturing, queue->stream, &capture) != BLASMUX_OK ||
        capture != CU_STREAM_CAPTURE_STATUS_NONE ||
        set_modes(queue, queue->math, queue->pointers) != BLASMUX_OK)
        return 0;
    return slice_for(queue, is_part ? whole : call);
}
