/* The program's own kernels: building them, and keeping their arguments. */
#include "buffers/kernels.h"

#include "platform/host_state.h"
#include "report/message.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A compiler is one more vendor library that may take over signals as it starts. */
static blasmux_status build(struct device *device, const blasmux_kernel_source *source,
                            blasmux_kernel *kernel) {
    struct host_state host;
    save_host_state(&host);
    kernel->owner = owned_by(device);
    blasmux_status status = device->operations->resident->build_kernel(
        device->handle, source, &kernel->handle, &kernel->info);
    restore_host_state(&host, device->operations);
    if (status != BLASMUX_OK || kernel->handle)
        return status;
    /* A C function has no work groups, so it accepts any that a GPU would. */
    kernel->info = (blasmux_kernel_info){.largest_group = 1024, .preferred_multiple = 1};
    kernel->cpu = source->cpu;
    if (!source->cpu)
        return fail(BLASMUX_INVALID_ARGUMENT,
                    "source has no cpu function, and no text that %s runs",
                    device->backend->table->name);
    return BLASMUX_OK;
}

blasmux_status blasmux_kernel_create(blasmux_device *handle, const blasmux_kernel_source *source,
                                     blasmux_kernel **made) {
    struct device *device = device_from(handle);
    if (!device || !source || !made)
        return refuse_null(__func__, !device ? "device" : !source ? "source" : "kernel");
    if (!source->name && (source->opencl || source->cuda))
        return refuse_null(__func__, "source->name");
    blasmux_kernel *kernel = calloc(1, sizeof *kernel);
    blasmux_status status =
        kernel ? begin_use(device) : fail(BLASMUX_NO_MEMORY, "out of host memory");
    if (kernel && status == BLASMUX_OK)
        status = end_use(device, build(device, source, kernel));
    if (status != BLASMUX_OK) {
        free(kernel);
        return fail(status, "%s: %s", __func__, blasmux_error_message());
    }
    *made = kernel;
    return BLASMUX_OK;
}

void blasmux_kernel_destroy(blasmux_kernel *kernel) {
    if (!kernel)
        return;
    if (kernel->handle && begin_destruction(kernel->owner)) {
        kernel->owner.device->operations->resident->destroy_kernel(kernel->handle);
        end_use(kernel->owner.device, BLASMUX_OK);
    }
    for (int i = 0; i < kernel->count; i++)
        buffer_let_go(kernel->arguments[i].buffer);
    free(kernel);
}

blasmux_status blasmux_kernel_describe(const blasmux_kernel *kernel, blasmux_kernel_info *info) {
    if (!kernel || !info)
        return refuse_null(__func__, kernel ? "info" : "kernel");
    *info = kernel->info;
    return BLASMUX_OK;
}

static blasmux_status set_argument(const char *function, blasmux_kernel *kernel, int index,
                                   const void *value, size_t size, blasmux_buffer *buffer) {
    if (index < 0 || index >= BLASMUX_MAX_KERNEL_ARGUMENTS)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: index is %d, not from 0 to %d", function, index,
                    BLASMUX_MAX_KERNEL_ARGUMENTS - 1);
    struct argument *argument = &kernel->arguments[index];
    if (buffer)
        buffer->holders++;
    buffer_let_go(argument->buffer);
    memcpy(argument->value, value, size);
    argument->size = size;
    argument->buffer = buffer;
    kernel->count = MAX(kernel->count, index + 1);
    return BLASMUX_OK;
}

blasmux_status blasmux_kernel_set_buffer(blasmux_kernel *kernel, int index,
                                         blasmux_buffer *buffer) {
    if (!kernel || !buffer)
        return refuse_null(__func__, kernel ? "buffer" : "kernel");
    blasmux_status status = check_object(__func__, "buffer", buffer, kernel->owner.device);
    if (status != BLASMUX_OK)
        return status;
    return set_argument(__func__, kernel, index, &buffer->memory, sizeof buffer->memory, buffer);
}

blasmux_status blasmux_kernel_set_scalar(blasmux_kernel *kernel, int index, const void *value,
                                         size_t size) {
    if (!kernel || !value)
        return refuse_null(__func__, kernel ? "value" : "kernel");
    if (size == 0 || size > BLASMUX_MAX_SCALAR_SIZE)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: size is %zu, not from 1 to %d", __func__, size,
                    BLASMUX_MAX_SCALAR_SIZE);
    return set_argument(__func__, kernel, index, value, size, NULL);
}
