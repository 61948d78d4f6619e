/* Moves a rectangle of a host operand, touching only the elements that the routine owns:
 * never the padding, the other triangle or the corners of a band. */
#ifndef CPU_BLOCKS_H
#define CPU_BLOCKS_H

#include "call/shape.h"

struct block {
    blasmux_precision precision;
    blasmux_operand operand;
    struct shape shape;
    struct range rows, columns;
    bool has_real_diagonal; /* a Hermitian result: imaginary parts on the diagonal are written as 0
                             */
};

/* A dense copy of a block's rectangle. */
struct image {
    char *first;
    int64_t stride; /* in elements */
};

/* The whole operand. */
struct block block_of(const blasmux_call *call, enum operand operand);

/* `bypass_cache` suits data that this core will not read again soon. */
void block_pack(const struct block *block, struct image image, bool bypass_cache);
/* block = image + beta * block, where beta = 0 leaves the block unread */
void block_merge(const struct block *block, struct image image, blasmux_scalar beta,
                 bool bypass_cache);

#endif
