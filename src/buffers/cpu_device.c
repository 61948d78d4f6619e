/* The operations that let the rest of the device interface treat the CPU like any device. Routines,
 * kernels and timers need none: the core has its own way to do each on the host. */
#include "buffers/cpu_device.h"

#include "cpu/library.h"
#include "platform/system.h"
#include "platform/text.h"
#include "report/message.h"

#include <stdlib.h>
#include <string.h>

static struct device cpu;

static blasmux_status allocate(void *device, size_t bytes, void **memory) {
    enum { CACHE_LINE = 64 };
    (void)device;
    if (posix_memalign(memory, CACHE_LINE, bytes) != 0)
        return fail(BLASMUX_NO_MEMORY, "out of host memory");
    return BLASMUX_OK;
}

static void release(void *device, void *memory) {
    (void)device;
    free(memory);
}

static blasmux_status create_nothing(void *device, void **object) {
    *object = device;
    return BLASMUX_OK;
}

static void destroy_nothing(void *object) {
    (void)object;
}

static blasmux_status finish(void *queue) {
    (void)queue;
    return BLASMUX_OK;
}

static blasmux_status order(void *queue, void *event) {
    (void)event;
    return finish(queue);
}

static blasmux_status query(void *event, bool *done) {
    *done = true;
    return finish(event);
}

static blasmux_status move(const blasmux_copy *copy, bool is_upload) {
    for (size_t run = 0; run < copy->count; run++) {
        char *near = (char *)copy->host + run * copy->host_pitch;
        char *far = (char *)copy->memory + copy->offset + run * copy->pitch;
        memmove(is_upload ? far : near, is_upload ? near : far, copy->width);
    }
    return BLASMUX_OK;
}

static blasmux_status upload(void *queue, const blasmux_copy *copy) {
    (void)queue;
    return move(copy, true);
}

static blasmux_status download(void *queue, const blasmux_copy *copy) {
    (void)queue;
    return move(copy, false);
}

static blasmux_status check_memory(void *device, void *native, size_t bytes) {
    (void)device, (void)native, (void)bytes;
    return BLASMUX_OK;
}

static void *native_queue(void *queue) {
    (void)queue;
    return NULL;
}

static blasmux_status wrap_queue(void **device, int *index, void *native, void **queue) {
    (void)index;
    return native ? fail(BLASMUX_INVALID_ARGUMENT, "the CPU has no queues to wrap")
                  : create_nothing(*device, queue);
}

static blasmux_status start_timer(void *queue, int timer) {
    (void)queue, (void)timer;
    return BLASMUX_UNAVAILABLE;
}

static blasmux_status build_kernel(void *device, const blasmux_kernel_source *source, void **kernel,
                                   blasmux_kernel_info *info) {
    (void)device, (void)source, (void)kernel, (void)info;
    return BLASMUX_OK;
}

static void describe(void) {
    static const blasmux_resident_operations RESIDENT = {
        .release_pinned = release,
        .destroy_event = destroy_nothing,
        .destroy_queue = destroy_nothing,
        .check_memory = check_memory,
        .is_idle = query,
        .native_queue = native_queue,
        .wrap_queue = wrap_queue,
        .start_timer = start_timer,
        .build_kernel = build_kernel,
    };
    static const blasmux_device_operations OPERATIONS = {
        .allocate = allocate,
        .release = release,
        .allocate_pinned = allocate,
        .create_queue = create_nothing,
        .finish = finish,
        .create_event = create_nothing,
        .record = order,
        .wait = order,
        .query = query,
        .upload = upload,
        .download = download,
        .resident = &RESIDENT,
    };
    cpu.backend = registry_cpu();
    cpu.operations = &OPERATIONS;
    cpu.handle = &cpu;
    cpu.info = (blasmux_device_info){.kind = BLASMUX_DEVICE_CPU, .has_double = true};
    cpu.info.memory = cpu.info.largest_buffer = physical_memory();
    processor_name(cpu.info.name, sizeof cpu.info.name);
    SET_TEXT(cpu.info.platform, "host");
}

blasmux_status cpu_device(struct device **device) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    blasmux_status status = library_require();
    if (status == BLASMUX_OK) {
        pthread_once(&once, describe);
        *device = &cpu;
    }
    return status;
}
