/* The program's own kernels: their arguments, the shape of a launch, and their C stand-ins. */
#include "buffers/objects.h"
#include "platform/host_state.h"
#include "report/message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { KERNEL_TIMER = 1, DIMENSIONS = 3 };

struct argument {
    _Alignas(16) char value[BLASMUX_MAX_SCALAR_SIZE];
    size_t size; /* 0 until it is set */
    blasmux_buffer *buffer;
};

struct blasmux_kernel {
    struct owner owner;
    void *handle; /* NULL if `cpu` stands in */
    blasmux_cpu_kernel *cpu;
    blasmux_kernel_info info;
    int count;
    struct argument arguments[BLASMUX_MAX_KERNEL_ARGUMENTS];
};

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
        blasmux_buffer_destroy(kernel->arguments[i].buffer);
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
    blasmux_buffer_destroy(argument->buffer);
    memcpy(argument->value, value, size);
    argument->size = size;
    argument->buffer = buffer;
    kernel->count = MAX(kernel->count, index + 1);
    return BLASMUX_OK;
}

blasmux_status blasmux_kernel_set_buffer(blasmux_kernel *kernel, int index,
                                         blasmux_buffer *buffer) {
    if (!kernel)
        return refuse_null(__func__, "kernel");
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

/* ---- Running --------------------------------------------------------------------------------- */

struct run {
    const char *function;
    blasmux_kernel *kernel;
    int dimensions;
    const int64_t *global_size, *group_size;
};

/* Up to 256 work items, shared out among the dimensions that have the size for them. */
static void choose_group(const struct run *run, size_t group[DIMENSIONS]) {
    enum { USUAL_GROUP = 256, DEEPEST = 64 };
    int64_t items = 1, most = MIN(USUAL_GROUP, run->kernel->info.largest_group);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int i = 0; i < run->dimensions && 2 * items <= most; i++) {
            if ((int64_t)group[i] >= run->global_size[i] || (i == 2 && group[i] == DEEPEST))
                continue;
            group[i] *= 2;
            items *= 2;
            has_grown = true;
        }
    }
}

static blasmux_status shape_launch(const struct run *run, blasmux_launch *launch) {
    *launch = (blasmux_launch){run->dimensions, {1, 1, 1}, {1, 1, 1}, run->kernel->count, NULL};
    if (run->dimensions < 1 || run->dimensions > DIMENSIONS)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: dimensions is %d, not from 1 to 3",
                    run->function, run->dimensions);
    if (!run->global_size)
        return refuse_null(run->function, "global_size");
    if (!run->group_size)
        choose_group(run, launch->group_size);
    int64_t room = run->kernel->info.largest_group, total = 1;
    for (int i = 0; i < run->dimensions; i++) {
        int64_t size = run->global_size[i];
        int64_t group = run->group_size ? run->group_size[i] : (int64_t)launch->group_size[i];
        if (group < 1 || group > room)
            return fail(BLASMUX_INVALID_ARGUMENT,
                        "%s: group_size must be at least 1, and at most %" PRId64 " in all",
                        run->function, run->kernel->info.largest_group);
        room /= group;
        if (size < 0 || size > INT64_MAX - group || __builtin_mul_overflow(total, size, &total))
            return fail(BLASMUX_INVALID_ARGUMENT, "%s: global_size is negative or overflows",
                        run->function);
        launch->group_size[i] = (size_t)group;
        launch->groups[i] = (size_t)howmany(size, group);
    }
    return BLASMUX_OK;
}

/* The first argument that holds the same buffer. */
static int first_use(const blasmux_kernel *kernel, int index) {
    int first = 0;
    while (kernel->arguments[first].buffer != kernel->arguments[index].buffer)
        first++;
    return first;
}

/* Moves each buffer, once, between the device and its copy among `pointers`. */
static blasmux_status move_buffers(blasmux_queue *queue, const blasmux_kernel *kernel,
                                   void *const *pointers, bool is_upload) {
    const blasmux_device_operations *operations = queue->owner.device->operations;
    blasmux_status status = BLASMUX_OK;
    for (int i = 0; i < kernel->count && status == BLASMUX_OK; i++) {
        const blasmux_buffer *buffer = kernel->arguments[i].buffer;
        if (!buffer || buffer->bytes == 0 || first_use(kernel, i) < i)
            continue;
        size_t bytes = buffer->bytes;
        blasmux_copy copy = {pointers[i], bytes, buffer->memory, 0, bytes, bytes, 1};
        status = (is_upload ? operations->upload : operations->download)(queue->handle, &copy);
    }
    return finish_after(queue, status);
}

static blasmux_status run_on_cpu(blasmux_queue *queue, const struct run *run) {
    blasmux_kernel *kernel = run->kernel;
    bool needs_copies = !is_cpu(queue->owner.device);
    void *pointers[BLASMUX_MAX_KERNEL_ARGUMENTS], *copies[BLASMUX_MAX_KERNEL_ARGUMENTS] = {NULL};
    blasmux_status status = BLASMUX_OK;
    for (int i = 0; i < kernel->count; i++) {
        const blasmux_buffer *buffer = kernel->arguments[i].buffer;
        pointers[i] = buffer ? buffer->memory : kernel->arguments[i].value;
        if (!buffer || !needs_copies)
            continue;
        if (first_use(kernel, i) == i && !(copies[i] = malloc(buffer->bytes + 1)))
            status =
                fail(BLASMUX_NO_MEMORY, "%s: no host memory to copy argument %d", run->function, i);
        pointers[i] = copies[first_use(kernel, i)];
    }
    if (status == BLASMUX_OK && needs_copies)
        status = move_buffers(queue, kernel, pointers, false);
    int64_t size[DIMENSIONS] = {1, 1, 1};
    memcpy(size, run->global_size, (size_t)run->dimensions * sizeof *size);
    if (status == BLASMUX_OK)
        kernel->cpu(size, pointers);
    if (status == BLASMUX_OK && needs_copies)
        status = move_buffers(queue, kernel, pointers, true);
    for (int i = 0; i < BLASMUX_MAX_KERNEL_ARGUMENTS; i++)
        free(copies[i]);
    return status;
}

static blasmux_status launch_on(blasmux_queue *queue, const struct run *run) {
    const struct device *device = queue->owner.device;
    const blasmux_kernel *kernel = run->kernel;
    blasmux_launch launch;
    blasmux_status status = check_object(run->function, "kernel", kernel, device);
    if (status != BLASMUX_OK || (status = shape_launch(run, &launch)) != BLASMUX_OK)
        return status;
    if (launch.groups[0] == 0 || launch.groups[1] == 0 || launch.groups[2] == 0)
        return BLASMUX_OK;
    blasmux_kernel_argument arguments[BLASMUX_MAX_KERNEL_ARGUMENTS];
    for (int i = 0; i < kernel->count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        if (argument->size == 0)
            return fail(BLASMUX_INVALID_ARGUMENT, "%s: argument %d of kernel is not set",
                        run->function, i);
        arguments[i] = (blasmux_kernel_argument){argument->value, argument->size, argument->buffer};
    }
    if (!kernel->handle)
        return run_on_cpu(queue, run);
    launch.arguments = arguments;
    status = device->operations->resident->launch(queue->handle, kernel->handle, &launch);
    return status == BLASMUX_OK ? status
                                : fail(status, "%s: %s", run->function, blasmux_error_message());
}

blasmux_status blasmux_kernel_run(blasmux_queue *queue, blasmux_kernel *kernel, int dimensions,
                                  const int64_t *global_size, const int64_t *group_size,
                                  bool wait) {
    blasmux_status status = begin_queue(__func__, queue);
    if (status != BLASMUX_OK)
        return status;
    status = launch_on(queue, &(struct run){__func__, kernel, dimensions, global_size, group_size});
    return end_queue(queue, status == BLASMUX_OK && wait ? finish_after(queue, status) : status);
}

blasmux_status blasmux_kernel_profile(blasmux_queue *queue, blasmux_kernel *kernel, int dimensions,
                                      const int64_t *global_size, const int64_t *group_size,
                                      double *seconds) {
    blasmux_status status =
        seconds ? begin_queue(__func__, queue) : refuse_null(__func__, "seconds");
    if (status != BLASMUX_OK)
        return status;
    if ((status = timer_start(queue, KERNEL_TIMER)) == BLASMUX_OK)
        status =
            launch_on(queue, &(struct run){__func__, kernel, dimensions, global_size, group_size});
    return end_queue(queue,
                     status == BLASMUX_OK ? timer_stop(queue, KERNEL_TIMER, seconds) : status);
}
