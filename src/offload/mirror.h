/* Where a call's operands lie in the device's workspace. */
#ifndef OFFLOAD_MIRROR_H
#define OFFLOAD_MIRROR_H

#include "cpu/blocks.h"

/* The device's dense copy of one host matrix. Offset and stride count elements. */
struct mirror {
    struct block host;
    int64_t offset, stride;
    bool has_foreign_gaps; /* what lies between the columns on the device is the program's */
};

struct mirrors {
    struct mirror items[3];
    int count;
    size_t bytes;      /* of workspace */
    blasmux_call call; /* on the mirrors, with no base yet; the old C stays on the host */
};

/* For a level-3 call. An input that is part of the other input shares its mirror. */
void mirror_operands(struct mirrors *mirrors, const blasmux_call *call);

/* The distance between the columns of a mirror, in elements. */
int64_t mirror_stride(int64_t rows, int64_t element_size);

/* The mirror that holds an element of the workspace. */
const struct mirror *mirror_at(const struct mirrors *mirrors, int64_t offset);

/* Operands begin on multiples of this many bytes, as vendor kernels like. */
enum { WORKSPACE_ALIGNMENT = 256 };

#endif
