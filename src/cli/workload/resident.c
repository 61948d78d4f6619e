/* A problem whose operands stay on a device. */
#include "cli/workload/resident.h"

#include "cli/workload/timing.h"
#include "platform/system.h"

#include <dlfcn.h>

#define IN_LIBRARY(resident, name) ((__typeof__(name) *)dlsym((resident)->library, #name))

static bool succeeded(const struct resident *resident, blasmux_status status, char *error) {
    return status == BLASMUX_OK ||
           refuse(error, "%s", IN_LIBRARY(resident, blasmux_error_message)());
}

bool resident_open(struct resident *resident, void *library, const char *backend,
                   char error[BLASMUX_TEXT_SIZE]) {
    resident->library = library;
    blasmux_status status =
        IN_LIBRARY(resident, blasmux_device_open)(backend, -1, &resident->device);
    if (status == BLASMUX_OK)
        status = IN_LIBRARY(resident, blasmux_device_describe)(resident->device, &resident->entry);
    if (status == BLASMUX_OK)
        status = IN_LIBRARY(resident, blasmux_queue_create)(resident->device, &resident->queue);
    return succeeded(resident, status, error);
}

static void release_buffers(struct resident *resident) {
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        IN_LIBRARY(resident, blasmux_buffer_destroy)(resident->buffers[operand]);
        resident->buffers[operand] = NULL;
    }
}

static blasmux_status upload(const struct resident *resident, const struct matrix *matrix,
                             blasmux_buffer *buffer) {
    return IN_LIBRARY(resident, blasmux_upload_vector)(resident->queue, 1, (int64_t)matrix->bytes,
                                                       matrix->elements, 1, buffer, 0, 1, true);
}

static blasmux_status download(const struct resident *resident, const struct matrix *matrix,
                               blasmux_buffer *buffer) {
    return IN_LIBRARY(resident, blasmux_download_vector)(resident->queue, 1, (int64_t)matrix->bytes,
                                                         buffer, 0, 1, matrix->elements, 1, true);
}

bool resident_place(struct resident *resident, const struct problem *problem,
                    char error[BLASMUX_TEXT_SIZE]) {
    release_buffers(resident);
    blasmux_status status = BLASMUX_OK;
    for (enum operand operand = 0; status == BLASMUX_OK && operand < OPERAND_COUNT; operand++) {
        const struct matrix *matrix = &problem->matrices[operand];
        if (!matrix->bytes)
            continue;
        status = IN_LIBRARY(resident, blasmux_buffer_create)(resident->device, matrix->bytes,
                                                             &resident->buffers[operand]);
        if (status == BLASMUX_OK && !is_written(&problem->item.call, operand))
            status = upload(resident, matrix, resident->buffers[operand]);
    }
    return succeeded(resident, status, error);
}

static blasmux_status copy_outputs(const struct resident *resident, const struct problem *problem,
                                   __typeof__(upload) *copy) {
    blasmux_status status = BLASMUX_OK;
    for (enum operand operand = 0; status == BLASMUX_OK && operand < OPERAND_COUNT; operand++)
        if (resident->buffers[operand] && is_written(&problem->item.call, operand))
            status = copy(resident, &problem->matrices[operand], resident->buffers[operand]);
    return status;
}

struct invocation resident_invocation(const struct resident *resident,
                                      const struct problem *problem) {
    const blasmux_call *call = &problem->item.call;
    struct invocation invocation =
        invocation_of(problem, find_entrance(resident->library, call, THROUGH_BUFFERS));
    invocation.queue = resident->queue;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        operand_in(&invocation.call, operand)->base =
            resident->buffers[owner_of(&problem->item, operand)];
    return invocation;
}

bool resident_time(const struct resident *resident, struct problem *problem, double *seconds,
                   char error[BLASMUX_TEXT_SIZE]) {
    const blasmux_call *call = &problem->item.call;
    struct invocation invocation = resident_invocation(resident, problem);
    __typeof__(blasmux_queue_finish) *finish = IN_LIBRARY(resident, blasmux_queue_finish);
    problem_restore(problem);
    problem->is_spent = true;
    blasmux_status status = copy_outputs(resident, problem, upload);
    double start = seconds_now();
    if (status == BLASMUX_OK)
        status = routine_of(call)->invokers[call->precision][THROUGH_BUFFERS](&invocation);
    if (status == BLASMUX_OK)
        status = finish(resident->queue);
    *seconds = seconds_now() - start;
    if (status == BLASMUX_OK)
        status = copy_outputs(resident, problem, download);
    return succeeded(resident, status, error);
}

void resident_close(struct resident *resident) {
    if (!resident->queue)
        return;
    release_buffers(resident);
    IN_LIBRARY(resident, blasmux_queue_destroy)(resident->queue);
    resident->queue = NULL;
}
