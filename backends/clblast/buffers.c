/* Allocates device buffers, pinned host memory and scratch memory. */
#include "buffers.h"

#include <stdlib.h>
#include <sys/param.h>

struct pinned {
    struct pinned *next;
    cl_mem buffer;
    void *start;
};

/* Drivers disagree on the code for a full device. It is one only if the device still answers. */
static blasmux_status check_allocation(const struct device *device, cl_int code) {
    if ((code == CL_OUT_OF_RESOURCES || code == CL_MAP_FAILURE) && !cl.Finish(device->service))
        code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return check(code, "allocate memory");
}

/* Drivers take memory only at a buffer's first use. Writing a byte makes a full device show here,
 * rather than as a failed kernel. */
blasmux_status allocate(void *device, size_t bytes, void **memory) {
    const struct device *owner = device;
    if (bytes > owner->largest_buffer)
        return check_allocation(owner, CL_INVALID_BUFFER_SIZE);
    cl_int code;
    cl_mem buffer = cl.CreateBuffer(owner->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code == CL_SUCCESS)
        code = cl.EnqueueWriteBuffer(owner->service, buffer, CL_FALSE, 0, 1, "", 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = cl.Finish(owner->service);
    if (code == CL_SUCCESS)
        *memory = buffer;
    else if (buffer)
        cl.ReleaseMemObject(buffer);
    return check_allocation(owner, code);
}

void release(void *device, void *memory) {
    (void)device;
    cl.ReleaseMemObject(memory);
}

size_t size_of_buffer(cl_mem buffer) {
    size_t bytes = 0;
    cl.GetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    return bytes;
}

blasmux_status check_memory(void *device, void *native, size_t bytes) {
    const struct device *owner = device;
    cl_mem_object_type type = 0;
    cl_context context = NULL;
    cl.GetMemObjectInfo(native, CL_MEM_TYPE, sizeof type, &type, NULL);
    cl.GetMemObjectInfo(native, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    if (type != CL_MEM_OBJECT_BUFFER)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "it is no OpenCL buffer");
    if (context != owner->context)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "it belongs to another context; wrap a queue "
                                                    "of that context, and use the queue's device");
    if (bytes > size_of_buffer(native))
        return host->fail(BLASMUX_INVALID_ARGUMENT, "it has only %zu bytes",
                          size_of_buffer(native));
    if (bytes > owner->largest_buffer)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "the device's largest buffer is %zu",
                          (size_t)owner->largest_buffer);
    return BLASMUX_OK;
}

/* OpenCL has no call for pinned memory, but drivers recognise the address of a mapped host buffer.
 */
blasmux_status allocate_pinned(void *device, size_t bytes, void **memory) {
    struct device *owner = device;
    struct pinned *pinned = calloc(1, sizeof *pinned);
    if (!pinned)
        return check_allocation(owner, CL_OUT_OF_HOST_MEMORY);
    cl_int code;
    pinned->buffer = cl.CreateBuffer(owner->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                     bytes, NULL, &code);
    if (code == CL_SUCCESS)
        pinned->start =
            cl.EnqueueMapBuffer(owner->service, pinned->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                0, bytes, 0, NULL, NULL, &code);
    if (code != CL_SUCCESS) {
        if (pinned->buffer)
            cl.ReleaseMemObject(pinned->buffer);
        free(pinned);
        return check_allocation(owner, code);
    }
    *memory = pinned->start;
    pthread_mutex_lock(&owner->lock);
    pinned->next = owner->pinned;
    owner->pinned = pinned;
    pthread_mutex_unlock(&owner->lock);
    return BLASMUX_OK;
}

void release_pinned(void *device, void *memory) {
    struct device *owner = device;
    pthread_mutex_lock(&owner->lock);
    struct pinned **link = &owner->pinned;
    while ((*link)->start != memory)
        link = &(*link)->next;
    struct pinned *pinned = *link;
    *link = pinned->next;
    pthread_mutex_unlock(&owner->lock);
    cl.EnqueueUnmapMemObject(owner->service, pinned->buffer, memory, 0, NULL, NULL);
    cl.Finish(owner->service);
    cl.ReleaseMemObject(pinned->buffer);
    free(pinned);
}

void release_scratch(struct scratch *scratch) {
    if (scratch->buffer)
        cl.ReleaseMemObject(scratch->buffer);
    *scratch = (struct scratch){NULL, 0};
}

blasmux_status reserve_scratch(struct device *device, struct scratch *scratch, size_t bytes) {
    if (bytes <= scratch->bytes)
        return BLASMUX_OK;
    release_scratch(scratch);
    /* The tiles of a call grow step by step, and each allocation can stall the device. */
    bytes = MAX(bytes, MIN(bytes + bytes / 2, device->largest_buffer));
    void *buffer = NULL;
    blasmux_status status = allocate(device, bytes, &buffer);
    if (status == BLASMUX_OK)
        *scratch = (struct scratch){buffer, bytes};
    return status;
}

size_t largest_scratch(const struct device *device, size_t bytes) {
    return MIN(bytes - bytes / 3, device->largest_buffer);
}
