/* What split_gemm.c and the kernels of split_kernels.cu agree on. */
#ifndef BACKENDS_CUBLAS_SPLIT_KERNELS_H
#define BACKENDS_CUBLAS_SPLIT_KERNELS_H

#include <stdint.h>

enum {
    PRODUCTS = 6, /* of the nine between three parts and three parts */
    RUN = 8,      /* neighbouring values that one thread splits, which fill 16 bytes */
    BLOCK = 256   /* threads */
};

/* A complex product is done as a real one with twice the rows and twice the depth. */
enum factor_kind { REAL_FACTOR, COMPLEX_LEFT, COMPLEX_RIGHT };

/* Which terms of a row of A, or a column of B, lie in memory. The others of a symmetric matrix are
 * read from across its diagonal. */
enum stored_terms { ALL_TERMS, EARLIER_TERMS, LATER_TERMS };

/* One slice of a factor, as a real matrix of `width` rows of A or columns of B by `depth` terms. */
struct factor {
    const float *values;
    int64_t width_step, depth_step; /* between the caller's elements */
    int64_t first_term;             /* of the slice, in the caller's elements */
    int width, depth;
    int kind, is_conjugated, stored, is_hermitian;
    /* The parts: PRODUCTS blocks of padded_depth terms each, laid out like the caller's matrix. */
    uint16_t *parts;
    int padded_width, padded_depth, is_along_depth;
};

/* On the device, so that the choice between the two ways needs no word from the host. */
struct verdict {
    uint32_t largest[2],
        smallest[2]; /* of each factor, as bits; the latter negated, ignoring zeros */
};

struct ending {
    struct verdict *verdict;
    unsigned long long condition; /* of the graph's node for the native routine */
    int depth_bits;               /* the base-2 logarithm of the whole depth, rounded up */
    const float *sums;            /* NULL if the output holds the result already */
    float *output;
    int64_t sums_stride, output_stride; /* in floats */
    int rows, columns, is_complex;
    float alpha[2], beta[2];
};

#endif
