/* An array is pinned only for the copy itself, after the queue's earlier work is done. */
#include "transfer.h"

#include "buffers/objects.h"
#include "collector.h"
#include "copies.h"
#include "duration.h"
#include "exceptions.h"

#include <stdlib.h>

/* A vector is a matrix of one row. */
struct transfer {
    JNIEnv *env;
    blasmux_queue *queue;
    bool is_upload, is_vector, waits;
    char type;
    int each; /* of Java's elements in one of the buffer's */
    int64_t rows, columns, host_stride;
    struct loan host;
    blasmux_buffer *buffer;
    int64_t offset, stride;
};

static const char *name_of_transfer(const struct transfer *transfer) {
    return transfer->is_upload ? "upload" : "download";
}

static size_t element_size(const struct transfer *transfer) {
    return (size_t)transfer->each * size_of_type(transfer->type);
}

static blasmux_status carry_out(const struct transfer *t, void *host, int64_t host_stride) {
    size_t size = element_size(t);
    if (t->is_vector && t->is_upload)
        return blasmux_upload_vector(t->queue, size, t->columns, host, host_stride, t->buffer,
                                     t->offset, t->stride, t->waits);
    if (t->is_vector)
        return blasmux_download_vector(t->queue, size, t->columns, t->buffer, t->offset, t->stride,
                                       host, host_stride, t->waits);
    if (t->is_upload)
        return blasmux_upload_matrix(t->queue, size, t->rows, t->columns, host, host_stride,
                                     t->buffer, t->offset, t->stride, t->waits);
    return blasmux_download_matrix(t->queue, size, t->rows, t->columns, t->buffer, t->offset,
                                   t->stride, host, host_stride, t->waits);
}

static blasmux_status in_place(struct transfer *transfer, bool is_direct) {
    unsigned collections = collections_so_far();
    char *host = lend(transfer->env, is_direct, &transfer->host, size_of_type(transfer->type));
    blasmux_status status = carry_out(transfer, host, transfer->host_stride);
    give_back(transfer->env, is_direct, &transfer->host, transfer->is_upload ? IN : OUT);
    if (!is_direct)
        note_unpinned(collections);
    return status;
}

static void move_columns(const struct transfer *transfer, enum movement movement, char *copy) {
    bool is_dense = transfer->host_stride == transfer->rows;
    int64_t rows = transfer->rows * (is_dense ? transfer->columns : 1);
    for (int64_t column = 0; column < (is_dense ? 1 : transfer->columns); column++)
        move_run(transfer->env, transfer->host.object, transfer->type, movement,
                 transfer->host.offset + column * transfer->host_stride * transfer->each,
                 copy + (size_t)(column * rows) * element_size(transfer), rows * transfer->each);
}

static blasmux_status on_copy(struct transfer *transfer) {
    char *copy = calloc((size_t)(transfer->rows * transfer->columns), element_size(transfer));
    if (!copy)
        return in_place(transfer, false);
    if (transfer->is_upload)
        move_columns(transfer, FROM_JAVA, copy);
    blasmux_status status = carry_out(transfer, copy, transfer->rows);
    if (status == BLASMUX_OK && !transfer->is_upload)
        move_columns(transfer, TO_JAVA, copy);
    free(copy);
    return status;
}

/* The first transfer of each size on a device may set up staging, like a first call. */
static blasmux_status with_array(struct transfer *transfer) {
    blasmux_status status = blasmux_queue_finish(transfer->queue);
    if (status != BLASMUX_OK)
        return status;
    const struct device *device = transfer->queue->owner.device;
    int64_t bytes = transfer->rows * transfer->columns * (int64_t)element_size(transfer);
    if (is_brief_transfer(is_cpu(device) ? NULL : device, bytes) && may_pin_by_now() &&
        begin_pinned_use()) {
        status = in_place(transfer, false);
        end_pinned_use();
        return status;
    }
    status = on_copy(transfer);
    if (status == BLASMUX_OK)
        record_transfer(device, bytes);
    return status;
}

static void transfer(JNIEnv *env, jclass owner, jlong queue, jboolean is_upload, jboolean is_vector,
                     jboolean waits, jbyte type, jint each, jint rows, jint columns,
                     jboolean is_direct, jobject host, jint host_offset, jint host_length,
                     jint host_stride, jlong buffer, jlong offset, jlong stride) {
    /* NOLINTBEGIN(performance-no-int-to-ptr): Java holds the handles as numbers */
    struct transfer transfer = {.env = env,
                                .queue = (blasmux_queue *)(intptr_t)queue,
                                .is_upload = is_upload,
                                .is_vector = is_vector,
                                .waits = waits,
                                .type = (char)type,
                                .each = each,
                                .rows = rows,
                                .columns = columns,
                                .host_stride = host_stride,
                                .host = {"host", 0, host, host_offset, host_length, NULL},
                                .buffer = (blasmux_buffer *)(intptr_t)buffer,
                                .offset = offset,
                                .stride = stride};
    /* NOLINTEND(performance-no-int-to-ptr) */
    /* The core refuses bad sizes, and touches no memory for empty ones. */
    bool moves = rows > 0 && columns > 0 && host_stride >= rows;
    int64_t extent = moves ? span_of(matrix('N', rows, columns), host_stride, 'C') : 0;
    if (!require_room(env, name_of_transfer(&transfer), &transfer.host, is_direct,
                      in_java_elements(extent, each)))
        return;
    if (!moves)
        throw_status(env, owner, carry_out(&transfer, NULL, host_stride));
    else
        throw_status(env, owner, is_direct ? in_place(&transfer, true) : with_array(&transfer));
}

const JNINativeMethod TRANSFER_METHOD = {"transfer", "(JZZZBIIIZLjava/lang/Object;IIIJJJ)V",
                                         transfer};
