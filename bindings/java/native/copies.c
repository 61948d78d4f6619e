/* Copies with JNI's region functions, which pin nothing. */
#include "copies.h"

#include <stdlib.h>

/* A collection waits for the region in progress, which at this length takes about a millisecond. */
enum { LONGEST_REGION = 1 << 20 };

size_t size_of_type(char type) {
    return type == 'B' ? sizeof(jbyte) : type == 'I' || type == 'F' ? sizeof(jint) : sizeof(jlong);
}

static void get_region(JNIEnv *env, jarray array, char type, jsize first, jsize count, void *copy) {
    switch (type) {
    case 'B': (*env)->GetByteArrayRegion(env, array, first, count, copy); break;
    case 'I': (*env)->GetIntArrayRegion(env, array, first, count, copy); break;
    case 'J': (*env)->GetLongArrayRegion(env, array, first, count, copy); break;
    case 'F': (*env)->GetFloatArrayRegion(env, array, first, count, copy); break;
    default: (*env)->GetDoubleArrayRegion(env, array, first, count, copy);
    }
}

static void set_region(JNIEnv *env, jarray array, char type, jsize first, jsize count, void *copy) {
    switch (type) {
    case 'B': (*env)->SetByteArrayRegion(env, array, first, count, copy); break;
    case 'I': (*env)->SetIntArrayRegion(env, array, first, count, copy); break;
    case 'J': (*env)->SetLongArrayRegion(env, array, first, count, copy); break;
    case 'F': (*env)->SetFloatArrayRegion(env, array, first, count, copy); break;
    default: (*env)->SetDoubleArrayRegion(env, array, first, count, copy);
    }
}

void move_run(JNIEnv *env, jarray array, char type, enum movement movement, int64_t start,
              void *copy, int64_t length) {
    for (int64_t done = 0; done < length && !(*env)->ExceptionCheck(env); done += LONGEST_REGION)
        (movement == TO_JAVA ? set_region : get_region)(
            env, array, type, (jsize)(start + done), (jsize)MIN(length - done, LONGEST_REGION),
            (char *)copy + (size_t)done * size_of_type(type));
}

/* An operand as `count` matrices `step` apart, each of columns `stride` apart. */
struct layout {
    struct shape shape;
    int64_t stride, count, step;
};

/* The inputs of a batch may overlap, so they are copied as they lie. */
static bool is_copied_whole(const blasmux_call *call, enum operand operand) {
    return is_batch(call) && operand != OPERAND_C;
}

/* A vector keeps its order in memory, whatever the sign of its increment. */
static struct layout layout_of(const blasmux_call *call, enum operand operand) {
    struct layout layout = {shape_of(call, operand), llabs(operand_of(call, operand).stride), 1, 0};
    if (is_copied_whole(call, operand)) {
        layout.shape = used_as(scalars(extent_of(call, operand)), IN, OF_PRECISION);
    } else if (is_batch(call)) {
        layout.count = call->batch.count;
        layout.step = call->batch.c;
    } else if (layout.shape.form == VECTOR && layout.stride != 1) {
        layout.shape.columns = layout.stride ? layout.shape.rows : 1;
        layout.shape.rows = 1;
    }
    return layout;
}

static void move_operand(JNIEnv *env, const struct loan *loan, const blasmux_call *call,
                         enum movement movement) {
    const struct layout layout = layout_of(call, loan->operand);
    const struct shape *shape = &layout.shape;
    if (movement == TO_JAVA ? shape->access == IN : !is_read(call, shape))
        return;
    char type = blasmux_is_double(call->precision) ? 'D' : 'F';
    int each = java_elements_each(call, shape);
    int64_t size = each * (int64_t)size_of_type(type);
    for (int64_t run = 0; run < layout.count * shape->columns; run++) {
        int64_t column = run % shape->columns;
        int64_t start = run / shape->columns * layout.step + column * layout.stride;
        struct range rows = owned_rows(shape, column);
        move_run(env, loan->object, type, movement, loan->offset + (start + rows.begin) * each,
                 (char *)loan->memory + (run * shape->rows + rows.begin) * size,
                 length_of(rows) * each);
    }
}

bool make_copies(const struct loans *loans, const blasmux_call *call, blasmux_call *copied) {
    *copied = *call;
    for (struct loan *loan = loans->list; loan < loans->list + loans->count; loan++) {
        const struct layout layout = layout_of(call, loan->operand);
        int64_t elements = layout.shape.rows * layout.shape.columns;
        loan->memory =
            calloc((size_t)MAX(elements * layout.count, 1), blasmux_element_size(call->precision));
        if (!loan->memory) {
            free_copies(loans);
            return false;
        }
        blasmux_operand *operand = operand_in(copied, loan->operand);
        operand->base = loan->memory;
        if (layout.shape.form == VECTOR)
            operand->stride = MAX(MIN(operand->stride, 1), -1);
        else if (layout.shape.form != CONTIGUOUS)
            operand->stride = MAX(layout.shape.rows, 1);
        if (layout.count > 1)
            copied->batch.c = elements;
        move_operand(loans->env, loan, call, FROM_JAVA);
    }
    return true;
}

/* imatcopy's result goes to b, and what is left of the old a is no part of it. */
void write_copies_back(const struct loans *loans, const blasmux_call *call) {
    for (const struct loan *loan = loans->list; loan < loans->list + loans->count; loan++)
        if (call->routine != BLASMUX_IMATCOPY || loan->operand == OPERAND_B)
            move_operand(loans->env, loan, call, TO_JAVA);
}

void free_copies(const struct loans *loans) {
    for (struct loan *loan = loans->list; loan < loans->list + loans->count; loan++) {
        free(loan->memory);
        loan->memory = NULL;
    }
}
