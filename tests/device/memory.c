/* Device memory, pinned memory and the copies between them. */
#include "parts.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { NOT_A_NUMBER = 0xff };

static void free_memory(struct object *memory) {
    require(memory->uses == 0, "memory is not released under queued work");
    tally(&tallies.live_bytes, -(int64_t)memory->bytes);
    free(memory->data);
}

blasmux_status allocate(void *handle, size_t bytes, void **memory) {
    struct device *device = handle;
    require_entered(device);
    require(bytes > 0 && bytes <= device->info.largest_buffer, "a buffer fits largest_buffer");
    blasmux_status status = begin_operation("allocate", NULL);
    if (status != BLASMUX_OK)
        return status;
    int64_t total = tallies.live_bytes + (int64_t)bytes;
    char *data =
        total <= memory_cap && total <= (int64_t)device->info.memory ? malloc(bytes) : NULL;
    if (!data) {
        tally(&tallies.errors, 1);
        return host->fail(BLASMUX_NO_MEMORY, "the test device has no room for %zu bytes", bytes);
    }
    memset(data, NOT_A_NUMBER, bytes);
    tally(&tallies.live_bytes, (int64_t)bytes);
    if (total > tallies.peak_bytes)
        tallies.peak_bytes = total;
    struct object fields = {
        .kind = MEMORY, .device = device, .destroy = free_memory, .data = data, .bytes = bytes};
    *memory = object_create(&fields, sizeof fields);
    return BLASMUX_OK;
}

void release(void *device, void *memory) {
    require_entered(device);
    object_release(object_check(memory, MEMORY));
}

/* The addresses stay taken, so that a later use faults. */
static void revoke_pinned(struct object *pinned) {
    tally(&tallies.pinned_bytes, -(int64_t)pinned->bytes);
    madvise(pinned->data, pinned->bytes, MADV_DONTNEED);
    mprotect(pinned->data, pinned->bytes, PROT_NONE);
}

blasmux_status allocate_pinned(void *device, size_t bytes, void **pinned) {
    require_entered(device);
    blasmux_status status = begin_operation("allocate_pinned", NULL);
    if (status != BLASMUX_OK)
        return status;
    char *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return host->fail(BLASMUX_NO_MEMORY, "the host has no room for %zu pinned bytes", bytes);
    struct object fields = {
        .kind = PINNED, .device = device, .destroy = revoke_pinned, .data = data, .bytes = bytes};
    object_create(&fields, sizeof fields);
    tally(&tallies.pinned_bytes, (int64_t)bytes);
    *pinned = data;
    return BLASMUX_OK;
}

void release_pinned(void *device, void *start) {
    require_entered(device);
    struct object *pinned = object_covering(PINNED, start, 1);
    require(pinned && pinned->data == start && pinned->device == device,
            "only the device's own pinned memory is released");
    object_release(pinned);
}

blasmux_status check_memory(void *device, void *native, size_t bytes) {
    const struct object *memory = object_find(native, MEMORY, device);
    if (!memory || memory->bytes < bytes)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "it is not that much of this device's memory");
    return BLASMUX_OK;
}

bool is_pinned(void *device, const void *start, size_t bytes) {
    require_entered(device);
    return object_covering(PINNED_BY_PROGRAM, start, bytes);
}

static char *host_run(const struct job *job, size_t run) {
    return (char *)job->copy.host + run * job->copy.host_pitch;
}

static char *device_run(const struct job *job, size_t run) {
    return job->memories[0]->data + job->copy.offset + run * job->copy.pitch;
}

static void copy_up(const struct job *job) {
    for (size_t run = 0; run < job->copy.count; run++)
        memcpy(device_run(job, run), host_run(job, run), job->copy.width);
}

static void copy_down(const struct job *job) {
    for (size_t run = 0; run < job->copy.count; run++)
        memcpy(host_run(job, run), device_run(job, run), job->copy.width);
}

static void scribble_on_host(const struct job *job) {
    for (size_t run = 0; run < job->copy.count; run++)
        memset(host_run(job, run), GARBAGE, job->copy.width);
}

static struct object *checked_memory(const blasmux_copy *copy) {
    struct object *memory = object_check(copy->memory, MEMORY);
    require(copy->width > 0 && copy->count > 0, "a copy is not empty");
    require(copy->count == 1 || (copy->pitch >= copy->width && copy->host_pitch >= copy->width),
            "the runs of a copy do not overlap");
    require(copy->offset <= memory->bytes &&
                (copy->count - 1) * copy->pitch + copy->width <= memory->bytes - copy->offset,
            "a copy stays inside its allocation");
    return memory;
}

static void count_traffic(const blasmux_copy *copy, _Atomic int64_t *all, _Atomic int64_t *direct) {
    int64_t bytes = (int64_t)(copy->width * copy->count);
    tally(all, bytes);
    if (!object_covering(PINNED, copy->host, 1))
        tally(direct, bytes);
    else
        require(
            object_covering(PINNED, copy->host, (copy->count - 1) * copy->host_pitch + copy->width),
            "a copy stays inside its pinned memory");
}

blasmux_status upload(void *queue, const blasmux_copy *copy) {
    struct job job = {.run = copy_up, .memories = {checked_memory(copy)}, .copy = *copy};
    count_traffic(copy, &tallies.bytes_up, &tallies.direct_bytes_up);
    return submit(queue, "upload", job);
}

blasmux_status download(void *queue, const blasmux_copy *copy) {
    struct job job = {.run = copy_down,
                      .scribble = scribble_on_host,
                      .memories = {checked_memory(copy)},
                      .copy = *copy};
    count_traffic(copy, &tallies.bytes_down, &tallies.direct_bytes_down);
    return submit(queue, "download", job);
}
