/* Splits floats into three bf16 parts each, and finishes the product. See split_gemm.c. */
#include "split_kernels.h"

#include <cuda_bf16.h>

enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127 };

/* Element (across, along) of the real matrix that stands for a factor. On the left, a + bi is the
 * block [a -b; b a]; on the right, it is the column [a; b]. */
template <bool is_symmetric> static __device__ float element(const factor &from, int across, int along) {
    if (across >= from.width || along >= from.depth)
        return 0;
    bool is_complex = from.kind != REAL_FACTOR, is_left = from.kind == COMPLEX_LEFT;
    int64_t line = across >> is_left, term = from.first_term + (along >> is_complex);
    bool is_mirrored = is_symmetric && (from.stored == EARLIER_TERMS ? term > line : term < line);
    int64_t index = is_mirrored ? term * from.width_step + line * from.depth_step
                                : line * from.width_step + term * from.depth_step;
    if (!is_complex)
        return from.values[index];
    int is_imaginary = (along ^ (is_left ? across : 0)) & 1;
    bool is_hermitian = is_symmetric && from.is_hermitian;
    if (is_imaginary && is_hermitian && term == line)
        return 0;
    float value = from.values[2 * index + is_imaginary];
    bool is_conjugated = from.is_conjugated || (is_hermitian && is_mirrored);
    bool is_negated = is_imaginary && is_conjugated != (is_left && along % 2);
    return is_negated ? -value : value;
}

template <bool is_symmetric>
static __device__ void read_run(const factor &from, int line, int start, float (&values)[RUN]) {
    for (int i = 0; i < RUN; i++)
        values[i] = from.is_along_depth ? element<is_symmetric>(from, line, start + i)
                                        : element<is_symmetric>(from, start + i, line);
}

static __device__ void raise_to(uint32_t *record, uint32_t value) {
    value = __reduce_max_sync(~0U, value);
    if (threadIdx.x % warpSize == 0 && value > *record)
        atomicMax(record, value);
}

/* blockIdx.y picks the factor. */
extern "C" __global__ void __launch_bounds__(BLOCK)
    split_factors(factor left, factor right, verdict *verdict) {
    const int side = blockIdx.y;
    const factor from = side ? right : left;
    int runs = (from.is_along_depth ? from.padded_depth : from.padded_width) / RUN;
    int index = blockIdx.x * BLOCK + threadIdx.x, line = index / runs, start = index % runs * RUN;
    bool has_work = line < (from.is_along_depth ? from.padded_width : from.padded_depth);

    float values[RUN];
    if (from.stored == ALL_TERMS)
        read_run<false>(from, line, start, values);
    else
        read_run<true>(from, line, start, values);
    union {
        __nv_bfloat16 values[RUN];
        uint4 bytes;
    } parts[3];
    uint32_t largest = 0, smallest = 0;
    for (int i = 0; i < RUN; i++) {
        uint32_t bits = __float_as_uint(fabsf(values[i]));
        largest = max(largest, bits);
        smallest = max(smallest, -bits);
        for (int part = 0; part < 3; part++) {
            parts[part].values[i] = __float2bfloat16(values[i]);
            values[i] -= __bfloat162float(parts[part].values[i]);
        }
    }
    raise_to(&verdict->largest[side], largest);
    raise_to(&verdict->smallest[side], smallest);
    if (!has_work)
        return;

    int64_t block_step = from.is_along_depth ? from.padded_depth : (int64_t)from.padded_depth * from.padded_width;
    uint16_t *to = from.parts + start +
                   (int64_t)line * (from.is_along_depth ? PRODUCTS * from.padded_depth : from.padded_width);
    /* The smallest products come first and the leading one last. */
    const uint4 high = parts[0].bytes, middle = parts[1].bytes, low = parts[2].bytes;
    const uint4 blocks[PRODUCTS] = {side ? high : low,    middle, side ? low : high,
                                    side ? high : middle, side ? middle : high, high};
    for (int block = 0; block < PRODUCTS; block++)
        *(uint4 *)(to + block * block_step) = blocks[block];
}

static __device__ int exponent_of(uint32_t bits) {
    return (int)(bits >> MANTISSA_BITS) - EXPONENT_BIAS;
}

/* Whether every value split exactly, and no product or sum came near either end of the range. */
static __device__ bool is_safe(const verdict &seen, int depth_bits) {
    enum { LOWEST_VALUE = -100, HIGHEST_VALUE = 120, LOWEST_PRODUCT = -116, HIGHEST_SUM = 120 };
    int lowest = 0, highest = depth_bits;
    for (int side = 0; side < 2; side++) {
        int low = seen.smallest[side] ? exponent_of(-seen.smallest[side]) : 0;
        int high = exponent_of(seen.largest[side]); /* 128 for Inf and NaN */
        if (low < LOWEST_VALUE || high > HIGHEST_VALUE)
            return false;
        lowest += low;
        highest += high;
    }
    return lowest >= LOWEST_PRODUCT && highest <= HIGHEST_SUM;
}

/* output = alpha * sums + beta * output if that is safe, and otherwise leaves it all to the native
 * routine. blockIdx.y is the column. */
extern "C" __global__ void __launch_bounds__(BLOCK) end_product(ending end) {
    bool safe = is_safe(*end.verdict, end.depth_bits);
    if (blockIdx.y == 0 && threadIdx.x == 0)
        cudaGraphSetConditional(end.condition, !safe);
    if (!safe || !end.sums)
        return;
    const float *sums = end.sums + blockIdx.y * end.sums_stride;
    float *output = end.output + blockIdx.y * end.output_stride;
    bool reads_output = end.beta[0] != 0 || end.beta[1] != 0;
    for (int row = threadIdx.x; row < end.rows; row += BLOCK) {
        if (!end.is_complex) {
            output[row] = fmaf(end.alpha[0], sums[row], reads_output ? end.beta[0] * output[row] : 0);
            continue;
        }
        float2 sum = ((const float2 *)sums)[row], *target = (float2 *)output + row;
        float2 old = reads_output ? *target : float2{0, 0};
        *target = {fmaf(end.alpha[0], sum.x, fmaf(-end.alpha[1], sum.y, end.beta[0] * old.x - end.beta[1] * old.y)),
                   fmaf(end.alpha[0], sum.y, fmaf(end.alpha[1], sum.x, end.beta[0] * old.y + end.beta[1] * old.x))};
    }
}
