/* sgemm, cgemm and their symmetric kin on tensor cores, at full accuracy.
 *
 * A float is exactly the sum of three bf16 values, and six of the nine products between two such
 * sums carry all of a float's precision. Tensor cores truncate as they accumulate, so k is cut into
 * slices whose sums are added with proper rounding. One bf16 gemm does all six products of a slice,
 * laid end to end with the leading one last: the accumulator is still small while the others go in.
 */
#include "split_kernels.h"
#include "vendor.h"

#include <sys/param.h>

/* The output goes in tiles of at most this many reals a side, which bounds the scratch. It is
 * halved if the sums need a place of their own. */
enum { TILE = 2 * SPLIT_TILE, TILE_GRAIN = 256 };

enum { VERDICT_BYTES = 256 };

#ifdef SPLIT_KERNELS_FILE
__asm__(".pushsection .rodata\n.balign 16\nsplit_kernels_image:\n.incbin \"" SPLIT_KERNELS_FILE
        "\"\n.popsection");
extern const char split_kernels_image[] __attribute__((visibility("hidden")));
#else
static const char *const split_kernels_image = NULL;
#endif

void load_split_kernels(struct device *device) {
    /* Accuracy depends on how a generation's tensor cores round, and was established on this one.
     */
    enum { HOPPER = 90 };
    CUmodule module = NULL;
    const char *image = split_kernels_image;
    device->has_split_kernels =
        image && compute_capability(device->device) == HOPPER &&
        DRIVER(cuModuleLoadData, &module, image) == BLASMUX_OK &&
        DRIVER(cuModuleGetFunction, &device->split_factors, module, "split_factors") ==
            BLASMUX_OK &&
        DRIVER(cuModuleGetFunction, &device->end_product, module, "end_product") == BLASMUX_OK;
}

void free_scratch(void *handle) {
    struct queue *queue = handle;
    if (queue->scratch)
        DRIVER(cuMemFree, (CUdeviceptr)queue->scratch); /* which waits for the work that uses it */
    queue->scratch = NULL;
    queue->scratch_bytes = 0;
}

blasmux_status reserve_scratch(struct queue *queue, size_t bytes) {
    if (bytes <= queue->scratch_bytes)
        return BLASMUX_OK;
    bytes = MAX(bytes, MIN(2 * queue->scratch_bytes, SPLIT_SCRATCH_BYTES));
    free_scratch(queue);
    blasmux_status status = DRIVER(cuMemAlloc, (CUdeviceptr *)&queue->scratch, bytes);
    if (status == BLASMUX_OK)
        queue->scratch_bytes = bytes;
    else
        queue->scratch = NULL;
    return status;
}

static float *floats_at(const blasmux_call *call, blasmux_operand operand) {
    return (float *)operand.base + operand.offset * reals_per_element(call);
}

static struct factor factor_of(const blasmux_call *call, bool is_left) {
    const blasmux_call product = full_product(call);
    blasmux_operand operand = is_left ? product.a : product.b;
    char transpose = (char)(is_left ? product.transa : product.transb);
    bool is_along_depth = (transpose == 'N') != is_left;
    int width = (int)(is_left ? call->m * reals_per_element(call) : call->n);
    return (struct factor){
        .values = floats_at(call, operand),
        .width_step = is_along_depth ? operand.stride : 1,
        .depth_step = is_along_depth ? 1 : operand.stride,
        .width = width,
        .kind = call->precision == BLASMUX_S ? REAL_FACTOR
                : is_left                    ? COMPLEX_LEFT
                                             : COMPLEX_RIGHT,
        .is_conjugated = transpose == 'C',
        .stored = call->side != (is_left ? 'L' : 'R') ? ALL_TERMS
                  : (call->uplo == 'L') == is_left    ? EARLIER_TERMS
                                                      : LATER_TERMS,
        .is_hermitian = call->routine == BLASMUX_HEMM,
        .padded_width = roundup(width, RUN),
        .is_along_depth = is_along_depth,
    };
}

static size_t parts_bytes(const struct factor *factor, int slice) {
    return (size_t)factor->padded_width * PRODUCTS * slice * sizeof *factor->parts;
}

static int parts_stride(const struct factor *factor) {
    return factor->is_along_depth ? PRODUCTS * factor->padded_depth : factor->padded_width;
}

/* sums += the next slice of the product; the first one starts them afresh. */
static blasmux_status add_slice(struct queue *queue, struct factor *left, struct factor *right,
                                const struct ending *end, bool is_first) {
    int widest = MAX(left->padded_width, right->padded_width);
    blasmux_status status =
        DRIVER(cuLaunchKernel, queue->device->split_factors,
               howmany(widest * (left->padded_depth / RUN), BLOCK), 2, 1, BLOCK, 1, 1, 0,
               queue->stream, (void *[]){left, right, (void *)&end->verdict}, NULL);
    if (status != BLASMUX_OK)
        return status;
    return CUBLAS(cublasGemmEx_64, queue->handle, left->is_along_depth ? CUBLAS_OP_T : CUBLAS_OP_N,
                  right->is_along_depth ? CUBLAS_OP_N : CUBLAS_OP_T, left->padded_width,
                  right->padded_width, (int64_t)PRODUCTS * left->padded_depth, &(float){1},
                  left->parts, CUDA_R_16BF, parts_stride(left), right->parts, CUDA_R_16BF,
                  parts_stride(right), &(float){is_first ? 0 : 1}, (void *)end->sums, CUDA_R_32F,
                  end->sums_stride, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

static blasmux_status sum_slices(struct queue *queue, const blasmux_call *call, struct factor left,
                                 struct factor right, int64_t slice, const struct ending *end) {
    blasmux_status status = set_modes(queue, CUBLAS_DEFAULT_MATH, CUBLAS_POINTER_MODE_HOST);
    if (status == BLASMUX_OK)
        status = DRIVER(cuMemsetD8Async, (CUdeviceptr)end->verdict, 0, sizeof *end->verdict,
                        queue->stream);
    int64_t depth = full_product(call).k * reals_per_element(call);
    for (int64_t done = 0; done < depth && status == BLASMUX_OK; done += slice) {
        left.depth = right.depth = (int)MIN(slice, depth - done);
        left.padded_depth = right.padded_depth = roundup(left.depth, DEPTH_GRAIN);
        left.first_term = right.first_term = done / reals_per_element(call);
        status = add_slice(queue, &left, &right, end, done == 0);
    }
    return status;
}

/* The sums can build up in the output itself if its old values do not matter, and if it is as well
 * aligned as the fast bf16 kernels need. */
static bool can_sum_in_place(const blasmux_call *call) {
    enum { ALIGNMENT = 16 };
    size_t column_bytes = (size_t)call->c.stride * blasmux_element_size(call->precision);
    return call->beta.re == 0 && call->beta.im == 0 &&
           (call->m * reals_per_element(call) | call->n) % RUN == 0 &&
           ((uintptr_t)floats_at(call, call->c) | column_bytes) % ALIGNMENT == 0;
}

static blasmux_status compute_tile(struct queue *queue, const blasmux_call *call, int slice) {
    struct factor left = factor_of(call, true), right = factor_of(call, false);
    bool is_in_place = can_sum_in_place(call);
    size_t sums_at = VERDICT_BYTES + parts_bytes(&left, slice) + parts_bytes(&right, slice);
    size_t sums_bytes = is_in_place ? 0 : sizeof(float) * left.padded_width * right.padded_width;
    blasmux_status status = reserve_scratch(queue, sums_at + sums_bytes);
    if (status != BLASMUX_OK)
        return status == BLASMUX_NO_MEMORY ? compute_natively(queue, call) : status;
    left.parts = (uint16_t *)(queue->scratch + VERDICT_BYTES);
    right.parts = (uint16_t *)(queue->scratch + VERDICT_BYTES + parts_bytes(&left, slice));
    struct ending end = {
        .verdict = (struct verdict *)queue->scratch,
        .depth_bits = 64 - __builtin_clzll((uint64_t)full_product(call).k),
        .output = floats_at(call, call->c),
        .output_stride = call->c.stride * reals_per_element(call),
        .rows = (int)call->m,
        .columns = (int)call->n,
        .is_complex = blasmux_is_complex(call->precision),
        .alpha = {(float)call->alpha.re, (float)call->alpha.im},
        .beta = {(float)call->beta.re, (float)call->beta.im},
    };
    end.sums = is_in_place ? end.output : (float *)(queue->scratch + sums_at);
    end.sums_stride = is_in_place ? end.output_stride : left.padded_width;
    status = sum_slices(queue, call, left, right, slice, &end);
    if (is_in_place && call->alpha.re == 1 && call->alpha.im == 0)
        end.sums = NULL;
    return status == BLASMUX_OK ? end_or_redo(queue, call, &end) : status;
}

static int64_t tile_edge(int64_t length, int64_t longest) {
    return roundup(howmany(length, howmany(length, longest)), TILE_GRAIN);
}

blasmux_status compute_split(struct queue *queue, const blasmux_call *call, int slice) {
    int64_t longest = can_sum_in_place(call) ? TILE : TILE / 2;
    int64_t rows = tile_edge(call->m, longest / reals_per_element(call));
    int64_t columns = tile_edge(call->n, longest);
    blasmux_status status = BLASMUX_OK;
    for (int64_t column = 0; column < call->n; column += columns) {
        for (int64_t row = 0; row < call->m && status == BLASMUX_OK; row += rows) {
            blasmux_call tile = *call;
            tile.m = MIN(rows, call->m - row);
            tile.n = MIN(columns, call->n - column);
            if (call->side) { /* only one of `row` and `column` ever leaves 0 */
                tile.b.offset += row + column * call->b.stride;
            } else {
                tile.a.offset += row * (call->transa == 'N' ? 1 : call->a.stride);
                tile.b.offset += column * (call->transb == 'N' ? call->b.stride : 1);
            }
            tile.c.offset += row + column * call->c.stride;
            status = compute_tile(queue, &tile, slice);
        }
    }
    return status;
}
