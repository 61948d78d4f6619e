/* Runs one of the program's kernels: the shape of the launch, and the C function as a stand-in. */
#include "buffers/kernels.h"
#include "report/message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { KERNEL_TIMER = 1, DIMENSIONS = 3 };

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
    /* A copy, since a kernel may write to its scalars. */
    blasmux_kernel own = *run->kernel, *kernel = &own;
    bool needs_copies = !is_cpu(queue->owner.device);
    void *pointers[BLASMUX_MAX_KERNEL_ARGUMENTS] = {NULL};
    void *copies[BLASMUX_MAX_KERNEL_ARGUMENTS] = {NULL};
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
