/* A Java array or direct buffer, lent to one operand for the length of a call. */
#ifndef JAVA_LOAN_H
#define JAVA_LOAN_H

#include "call/check.h"

#include <jni.h>

/* Offsets and lengths count Java's elements, so a complex number counts twice. */
struct loan {
    const char *name;
    enum operand operand;
    jobject object;
    jint offset, length;
    void *memory; /* the pinned array, the buffer or the copy; NULL until it is borrowed */
};

struct loans {
    JNIEnv *env;
    jclass owner; /* of the native method; never kept, since it belongs to one class loader */
    bool are_direct;
    int count;
    struct loan *list;
};

ALWAYS_INLINE size_t java_element_size(blasmux_precision precision) {
    return blasmux_element_size(real_precision(precision));
}

ALWAYS_INLINE int java_elements_each(const blasmux_call *call, const struct shape *shape) {
    return shape->element == OF_PRECISION && blasmux_is_complex(call->precision) ? 2 : 1;
}

ALWAYS_INLINE int64_t in_java_elements(int64_t extent, int each) {
    return MIN(extent, INT64_MAX / 2) * each;
}

ALWAYS_INLINE bool has_room(const struct loan *loan, int64_t extent) {
    return loan->offset >= 0 && extent <= (int64_t)loan->length - loan->offset;
}

/* Pins an array or finds a buffer's memory, and gives the address at the offset, or NULL. No other
 * JNI call may come between this and give_back. */
ALWAYS_INLINE char *lend(JNIEnv *env, bool is_direct, struct loan *loan, size_t element_size) {
    loan->memory = is_direct ? (*env)->GetDirectBufferAddress(env, loan->object)
                             : (*env)->GetPrimitiveArrayCritical(env, loan->object, NULL);
    return loan->memory ? (char *)loan->memory + (size_t)loan->offset * element_size : NULL;
}

/* The same for an operand. Vector instructions trap on a misaligned buffer, so that is refused. */
ALWAYS_INLINE bool borrow(JNIEnv *env, bool is_direct, struct loan *loan,
                          blasmux_precision precision, blasmux_operand *operand) {
    size_t size = java_element_size(precision);
    operand->base = lend(env, is_direct, loan, size);
    return operand->base ? (uintptr_t)operand->base % size == 0 : is_direct && loan->length == 0;
}

ALWAYS_INLINE void give_back(JNIEnv *env, bool is_direct, const struct loan *loan,
                             enum access access) {
    if (!is_direct && loan->memory)
        (*env)->ReleasePrimitiveArrayCritical(env, loan->object, loan->memory,
                                              access == IN ? JNI_ABORT : 0);
}

#endif
