/* Remembers how fast each kind of call was last time. That decides only between pinning and
 * copying, never where a call runs. */
#include "duration.h"

#include "call/shape.h"
#include "platform/system.h"
#include "select/outlook.h"

/* Kinds that share a slot displace each other, which costs a copy. */
enum { SLOT_BITS = 12 };

/* No CPU BLAS takes a second over this, so it is not worth a prediction. */
#define SURELY_BRIEF_FLOPS 1e8

/* The first generations of PCI Express move this much in a second. */
#define MOST_PINNED_BYTES 4e9

/* Vendor libraries keep other kernels for sizes that are whole numbers of their tiles. */
enum { VENDOR_TILE = 64 };

struct experience {
    uint32_t tag; /* 0 in an empty slot */
    float seconds_per_unit;
};

static _Atomic struct experience slots[1 << SLOT_BITS];
static atomic_int pinned_uses, long_uses;

static int size_class(int64_t size) {
    return size > 0 ? 2 * (64 - __builtin_clzll((uint64_t)size)) + (size % VENDOR_TILE == 0) : 0;
}

static uint64_t hash_of(const int64_t *features, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = ((hash ^ hash >> 29) + (uint64_t)features[i] + 1) * 0x9e3779b97f4a7c15;
    return hash;
}

/* All that may make a library choose another kernel. */
static uint64_t kind_of(const blasmux_call *call, const struct device *device) {
    const int64_t features[] = {(intptr_t)device,    call->routine,       call->precision,
                                call->side,          call->uplo,          call->transa,
                                call->transb,        call->diag,          size_class(call->m),
                                size_class(call->n), size_class(call->k), is_zero(call->beta)};
    return hash_of(features, COUNT_OF(features));
}

static uint64_t kind_of_transfer(const struct device *device, int64_t bytes) {
    return hash_of((const int64_t[]){(intptr_t)device, size_class(bytes)}, 2);
}

static _Atomic struct experience *slot_of(uint64_t kind) {
    return &slots[kind >> (64 - SLOT_BITS)];
}

static uint32_t tag_of(uint64_t kind) {
    return (uint32_t)(kind >> 16) | 1;
}

/* Flops at level 3, and the elements of the largest operand below. */
static double work_of(const blasmux_call *call) {
    double work = level_of(call) == 3 ? flops_of(call) : 1;
    for (enum operand operand = 0; operand < OPERAND_RESULT; operand++) {
        struct shape shape = shape_of(call, operand);
        work = MAX(work, element_count(&shape));
    }
    return work;
}

bool is_brief(const blasmux_call *call, const struct device *device) {
    double work = work_of(call);
    if (!device && work < SURELY_BRIEF_FLOPS)
        return true;
    uint64_t kind = kind_of(call, device);
    struct experience last = *slot_of(kind);
    if (last.tag == tag_of(kind))
        return work * last.seconds_per_unit < LONGEST_PIN_SECONDS;
    if (device || level_of(call) < 3)
        return !device && work < MOST_PINNED_ELEMENTS;
    struct outlooks outlooks;
    outlooks_for(call, &outlooks, true);
    return outlooks.cpu_seconds < LONGEST_PIN_SECONDS;
}

void record_duration(const blasmux_call *call, const struct device *device, double seconds) {
    double work = work_of(call);
    if (!device && work < SURELY_BRIEF_FLOPS)
        return;
    uint64_t kind = kind_of(call, device);
    *slot_of(kind) = (struct experience){tag_of(kind), (float)(seconds / work)};
}

bool is_brief_transfer(const struct device *device, int64_t bytes) {
    uint64_t kind = kind_of_transfer(device, bytes);
    struct experience last = *slot_of(kind);
    return (double)bytes < MOST_PINNED_BYTES && (!device || last.tag == tag_of(kind));
}

void record_transfer(const struct device *device, int64_t bytes) {
    uint64_t kind = kind_of_transfer(device, bytes);
    *slot_of(kind) = (struct experience){.tag = tag_of(kind)};
}

bool begin_pinned_use(void) {
    pinned_uses++;
    if (long_uses == 0)
        return true;
    pinned_uses--;
    return false;
}

void begin_long_use(void) {
    long_uses++;
    while (pinned_uses > 0)
        sleep_seconds(1e-4);
}

void end_pinned_use(void) {
    pinned_uses--;
}

void end_long_use(void) {
    long_uses--;
}
