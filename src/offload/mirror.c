/* Lays operands out in the workspace. */
#include "offload/mirror.h"

#include "offload/batch.h"

/* Tensor cores need columns on 16 bytes and prefer 128, which tall ones can afford. */
int64_t mirror_stride(int64_t rows, int64_t element_size) {
    enum { NEEDED = 16, PREFERRED = 128, TALL = 32 * PREFERRED };
    return roundup(rows, (rows * element_size >= TALL ? PREFERRED : NEEDED) / element_size);
}

static bool covers(const struct block *outer, const struct block *inner) {
    return outer->shape.access == IN && inner->shape.access == IN && outer->shape.form == GENERAL &&
           outer->operand.base &&
           address_of(outer->operand, outer->precision) ==
               address_of(inner->operand, inner->precision) &&
           outer->operand.stride == inner->operand.stride &&
           outer->shape.rows >= inner->shape.rows && outer->shape.columns >= inner->shape.columns;
}

static blasmux_operand add_mirror(struct mirrors *mirrors, const struct block *host) {
    int64_t size = (int64_t)blasmux_element_size(host->precision);
    struct mirror mirror = {*host, (int64_t)mirrors->bytes / size,
                            mirror_stride(host->shape.rows, size), false};
    mirrors->items[mirrors->count++] = mirror;
    mirrors->bytes +=
        roundup((size_t)(mirror.stride * host->shape.columns * size), WORKSPACE_ALIGNMENT);
    return (blasmux_operand){NULL, mirror.offset, mirror.stride};
}

/* Turns the stride of a batch's wide mirror into a leading dimension and a step. */
static int64_t space_products(blasmux_operand *operand, struct shape shape, int64_t columns_each) {
    int64_t step = operand->stride * columns_each;
    if (columns_each == 1)
        operand->stride = shape.rows;
    return step;
}

void mirror_operands(struct mirrors *mirrors, const blasmux_call *call) {
    struct block blocks[3];
    int64_t columns_each[3] = {0};
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
        if (is_batch(call))
            batch_block(call, operand, &blocks[operand], &columns_each[operand]);
        else
            blocks[operand] = block_of(call, operand);
    }
    const struct block *a = &blocks[OPERAND_A], *b = &blocks[OPERAND_B], *c = &blocks[OPERAND_C];
    mirrors->count = 0;
    mirrors->bytes = 0;
    blasmux_call *mirrored = &mirrors->call;
    *mirrored = *call;
    mirrored->beta = ZERO;
    if (covers(a, b) || b->shape.access == UNUSED) {
        mirrored->a = mirrored->b = add_mirror(mirrors, a);
    } else {
        mirrored->b = add_mirror(mirrors, b);
        mirrored->a = covers(b, a) ? mirrored->b : add_mirror(mirrors, a);
    }
    if (c->shape.access != UNUSED)
        mirrored->c = add_mirror(mirrors, c);
    int64_t *steps[] = {&mirrored->batch.a, &mirrored->batch.b, &mirrored->batch.c};
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C && is_batch(call); operand++)
        *steps[operand] = space_products(operand_in(mirrored, operand), shape_of(call, operand),
                                         columns_each[operand]);
}

const struct mirror *mirror_at(const struct mirrors *mirrors, int64_t offset) {
    const struct mirror *mirror = &mirrors->items[mirrors->count - 1];
    while (mirror > mirrors->items && mirror->offset > offset)
        mirror--;
    return mirror;
}
