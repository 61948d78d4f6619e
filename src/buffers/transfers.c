/* Uploads and downloads. */
#include "buffers/objects.h"
#include "device/pinned.h"
#include "offload/staged_copy.h"
#include "report/message.h"

#include <inttypes.h>

/* Below this, the driver's own staging is as quick as waking the copy threads. */
enum { SMALLEST_STAGED_BYTES = 512 << 10 };

/* A vector is a matrix of one row. */
struct request {
    const char *function;
    const char *const *names;
    enum direction direction;
    size_t element_size;
    int64_t rows, columns;
    const void *host;
    int64_t host_stride;
    const blasmux_buffer *buffer;
    int64_t offset, stride;
    bool wait;
};

enum { ROWS_NAME, COLUMNS_NAME, HOST_STRIDE_NAME, STRIDE_NAME };
static const char *const VECTOR_NAMES[] = {"n", "n", "host_inc", "inc"};
static const char *const MATRIX_NAMES[] = {"rows", "columns", "host_ld", "ld"};

static blasmux_status check_sizes(const struct request *request) {
    if (request->element_size == 0 || request->element_size > PTRDIFF_MAX)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: element_size is %zu, which no element has",
                    request->function, request->element_size);
    const struct {
        const char *name;
        int64_t value, least;
    } sizes[] = {{request->names[ROWS_NAME], request->rows, 0},
                 {request->names[COLUMNS_NAME], request->columns, 0},
                 {request->names[HOST_STRIDE_NAME], request->host_stride, MAX(request->rows, 1)},
                 {"offset", request->offset, 0},
                 {request->names[STRIDE_NAME], request->stride, MAX(request->rows, 1)}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i].value < sizes[i].least)
            return fail(BLASMUX_INVALID_ARGUMENT, "%s: %s is %" PRId64 ", which is below %" PRId64,
                        request->function, sizes[i].name, sizes[i].value, sizes[i].least);
    return BLASMUX_OK;
}

static __int128 span(const struct request *request, int64_t stride) {
    if (request->rows == 0 || request->columns == 0)
        return 0;
    return (__int128)(request->columns - 1) * stride + request->rows;
}

static blasmux_status check_request(const struct request *request, const struct device *device) {
    blasmux_status status = check_object(request->function, "buffer", request->buffer, device);
    if (status != BLASMUX_OK || (status = check_sizes(request)) != BLASMUX_OK)
        return status;
    size_t room = request->buffer->bytes / request->element_size;
    if (request->offset + span(request, request->stride) > (__int128)room)
        return fail(BLASMUX_INVALID_ARGUMENT,
                    "%s: buffer holds %zu elements, too few for offset = %" PRId64 ", %s = %" PRId64
                    " and a size of %" PRId64 " by %" PRId64,
                    request->function, room, request->offset, request->names[STRIDE_NAME],
                    request->stride, request->rows, request->columns);
    if (span(request, request->host_stride) > (__int128)(PTRDIFF_MAX / request->element_size))
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: %s is %" PRId64 ", which overflows",
                    request->function, request->names[HOST_STRIDE_NAME], request->host_stride);
    if (!request->host && span(request, 1) > 0)
        return refuse_null(request->function, "host");
    return BLASMUX_OK;
}

static blasmux_copy copy_for(const struct request *request) {
    size_t size = request->element_size;
    blasmux_copy copy = {(void *)request->host,          (size_t)request->host_stride * size,
                         request->buffer->memory,        (size_t)request->offset * size,
                         (size_t)request->stride * size, (size_t)request->rows * size,
                         (size_t)request->columns};
    if (copy.count == 1 || (copy.pitch == copy.width && copy.host_pitch == copy.width)) {
        copy.pitch = copy.host_pitch = copy.width *= copy.count;
        copy.count = 1;
    }
    return copy;
}

static bool is_worth_staging(struct device *device, const blasmux_copy *copy) {
    return !is_cpu(device) && copy->width * copy->count >= SMALLEST_STAGED_BYTES &&
           can_stage(copy) &&
           !device_is_pinned(device, copy->host,
                             (copy->count - 1) * copy->host_pitch + copy->width);
}

static blasmux_status copy_on(blasmux_queue *queue, const struct request *request) {
    struct device *device = queue->owner.device;
    const blasmux_device_operations *operations = device->operations;
    blasmux_copy copy = copy_for(request);
    blasmux_status status = BLASMUX_OK;
    if (is_worth_staging(device, &copy)) {
        /* The engine copies on its own queues, and must not be held while this one works. */
        if ((status = operations->finish(queue->handle)) == BLASMUX_OK)
            status = staged_copy(device, &copy, request->direction);
        if (status != BLASMUX_NO_MEMORY)
            return status;
    }
    status = (request->direction == UP ? operations->upload : operations->download)(queue->handle,
                                                                                    &copy);
    return request->wait ? finish_after(queue, status) : status;
}

static blasmux_status carry_out(blasmux_queue *queue, struct request request) {
    blasmux_status status = begin_queue(request.function, queue);
    if (status != BLASMUX_OK)
        return status;
    status = check_request(&request, queue->owner.device);
    if (status == BLASMUX_OK && span(&request, 1) > 0)
        status = copy_on(queue, &request);
    return end_queue(queue, status);
}

blasmux_status blasmux_upload_vector(blasmux_queue *queue, size_t element_size, int64_t n,
                                     const void *host, int64_t host_inc, blasmux_buffer *buffer,
                                     int64_t offset, int64_t inc, bool wait) {
    return carry_out(queue, (struct request){__func__, VECTOR_NAMES, UP, element_size, 1, n, host,
                                             host_inc, buffer, offset, inc, wait});
}

blasmux_status blasmux_download_vector(blasmux_queue *queue, size_t element_size, int64_t n,
                                       const blasmux_buffer *buffer, int64_t offset, int64_t inc,
                                       void *host, int64_t host_inc, bool wait) {
    return carry_out(queue, (struct request){__func__, VECTOR_NAMES, DOWN, element_size, 1, n, host,
                                             host_inc, buffer, offset, inc, wait});
}

blasmux_status blasmux_upload_matrix(blasmux_queue *queue, size_t element_size, int64_t rows,
                                     int64_t columns, const void *host, int64_t host_ld,
                                     blasmux_buffer *buffer, int64_t offset, int64_t ld,
                                     bool wait) {
    return carry_out(queue, (struct request){__func__, MATRIX_NAMES, UP, element_size, rows,
                                             columns, host, host_ld, buffer, offset, ld, wait});
}

blasmux_status blasmux_download_matrix(blasmux_queue *queue, size_t element_size, int64_t rows,
                                       int64_t columns, const blasmux_buffer *buffer,
                                       int64_t offset, int64_t ld, void *host, int64_t host_ld,
                                       bool wait) {
    return carry_out(queue, (struct request){__func__, MATRIX_NAMES, DOWN, element_size, rows,
                                             columns, host, host_ld, buffer, offset, ld, wait});
}
