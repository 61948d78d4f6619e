/* Allocates device buffers, pinned host memory and scratch memory. */
#include "buffers.h"

#include <sys/param.h>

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

/* OpenCL has no call for pinned memory, but drivers recognise the address of a mapped host buffer.
 * It stays mapped for good. */
blasmux_status allocate_pinned(void *device, size_t bytes, void **memory) {
    const struct device *owner = device;
    cl_int code;
    cl_mem buffer = cl.CreateBuffer(owner->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                    bytes, NULL, &code);
    if (code == CL_SUCCESS)
        *memory = cl.EnqueueMapBuffer(owner->service, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                      0, bytes, 0, NULL, NULL, &code);
    if (code != CL_SUCCESS && buffer)
        cl.ReleaseMemObject(buffer);
    return check_allocation(owner, code);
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
