/* Contexts, memory, streams and events. The device's primary context is shared with a program that
 * uses CUDA itself, so nothing here touches its streams or leaves its thread changed. */
#include "vendor.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

const blasmux_host *host;

struct pinned {
    void *start;
    size_t bytes;
    struct pinned *next;
};

struct device {
    CUdevice device;
    CUcontext context;
    _Atomic unsigned long long context_id; /* changes when the program resets the device */
    pthread_mutex_t renewing;
    struct pinned *pinned;
};

static _Thread_local CUstreamCaptureMode program_capture_mode;

static blasmux_status out_of_memory(void) {
    return host->fail(BLASMUX_NO_MEMORY, "out of host memory");
}

static blasmux_status retain_context(struct device *device) {
    unsigned long long id = 0;
    CUcontext context = NULL;
    blasmux_status status = DRIVER(cuDevicePrimaryCtxRetain, &context, device->device);
    if (status == BLASMUX_OK)
        status = DRIVER(cuCtxGetId, context, &id);
    if (status == BLASMUX_OK) {
        device->context = context;
        device->context_id = id;
    }
    return status;
}

static blasmux_status open_device(int index, void **handle) {
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return out_of_memory();
    pthread_mutex_init(&device->renewing, NULL);
    blasmux_status status = DRIVER(cuDeviceGet, &device->device, index);
    if (status == BLASMUX_OK)
        status = retain_context(device);
    if (status == BLASMUX_OK)
        *handle = device;
    else
        free(device);
    return status;
}

static bool context_is_alive(const struct device *device) {
    unsigned long long id = 0;
    return VENDOR(driver_library, cuCtxGetId)(device->context, &id) == CUDA_SUCCESS &&
           id == device->context_id;
}

/* A reset has unpinned these, but only we can unmap them. */
static void drop_pinned(struct device *device) {
    while (device->pinned) {
        struct pinned *pinned = device->pinned;
        device->pinned = pinned->next;
        munmap(pinned->start, pinned->bytes);
        free(pinned);
    }
}

static blasmux_status enter(void *handle, bool *was_reset) {
    struct device *device = handle;
    blasmux_status status = BLASMUX_OK;
    if (!context_is_alive(device)) {
        pthread_mutex_lock(&device->renewing);
        unsigned long long old_id = device->context_id;
        if (!context_is_alive(device))
            status = retain_context(device);
        *was_reset = device->context_id != old_id;
        if (*was_reset)
            drop_pinned(device);
        pthread_mutex_unlock(&device->renewing);
    }
    if (status == BLASMUX_OK)
        status = DRIVER(cuCtxPushCurrent, device->context);
    /* Otherwise our calls would break a graph that the program is capturing on any thread. */
    program_capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    if (status == BLASMUX_OK)
        DRIVER(cuThreadExchangeStreamCaptureMode, &program_capture_mode);
    return status;
}

static void leave(void *handle) {
    (void)handle;
    VENDOR(driver_library, cuThreadExchangeStreamCaptureMode)(&program_capture_mode);
    VENDOR(driver_library, cuCtxPopCurrent)(&(CUcontext){NULL});
}

static blasmux_status allocate(void *handle, size_t bytes, void **memory) {
    (void)handle;
    return DRIVER(cuMemAlloc, (CUdeviceptr *)memory, bytes);
}

static void release(void *handle, void *memory) {
    (void)handle;
    VENDOR(driver_library, cuMemFree)((CUdeviceptr)memory);
}

/* Our own mapping, unlike the driver's, gets huge pages, which made large calls 15% faster. */
static blasmux_status allocate_pinned(void *handle, size_t bytes, void **memory) {
    struct device *device = handle;
    struct pinned *pinned = malloc(sizeof *pinned);
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    blasmux_status status = pinned && start != MAP_FAILED ? BLASMUX_OK : out_of_memory();
    if (status == BLASMUX_OK) {
        madvise(start, bytes, MADV_HUGEPAGE);
        madvise(start, bytes, MADV_DONTFORK); /* a fork would have to copy pinned pages at once */
        status = DRIVER(cuMemHostRegister, start, bytes, 0);
    }
    if (status != BLASMUX_OK) {
        if (start != MAP_FAILED)
            munmap(start, bytes);
        free(pinned);
        return status;
    }
    *pinned = (struct pinned){start, bytes, device->pinned};
    device->pinned = pinned;
    *memory = start;
    return BLASMUX_OK;
}

static bool is_pinned(void *handle, const void *memory, size_t bytes) {
    (void)handle;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                   CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    unsigned type = 0;
    CUdeviceptr start = 0, address = (CUdeviceptr)memory;
    size_t size = 0;
    return VENDOR(driver_library, cuPointerGetAttributes)(
               3, asked, (void *[]){&type, &start, &size}, address) == CUDA_SUCCESS &&
           type == CU_MEMORYTYPE_HOST && address >= start && address + bytes <= start + size;
}

static blasmux_status create_queue(void *handle, void **created) {
    (void)handle;
    struct queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return out_of_memory();
    blasmux_status status = DRIVER(cuStreamCreate, &queue->stream, CU_STREAM_NON_BLOCKING);
    if (status == BLASMUX_OK)
        *created = queue;
    else
        free(queue);
    return status;
}

static CUstream stream_of(void *queue) {
    return ((struct queue *)queue)->stream;
}

static blasmux_status finish(void *queue) {
    return DRIVER(cuStreamSynchronize, stream_of(queue));
}

static blasmux_status create_event(void *handle, void **event) {
    (void)handle;
    return DRIVER(cuEventCreate, (CUevent *)event, CU_EVENT_DISABLE_TIMING);
}

static blasmux_status record(void *queue, void *event) {
    return DRIVER(cuEventRecord, event, stream_of(queue));
}

static blasmux_status wait_for(void *queue, void *event) {
    return DRIVER(cuStreamWaitEvent, stream_of(queue), event, 0);
}

static blasmux_status query(void *event, bool *done) {
    CUresult result = VENDOR(driver_library, cuEventQuery)(event);
    *done = result == CUDA_SUCCESS;
    return result == CUDA_ERROR_NOT_READY ? BLASMUX_OK : driver_status("cuEventQuery", result);
}

static blasmux_status copy_runs(CUstream stream, const blasmux_copy *copy, bool is_upload) {
    blasmux_status status = BLASMUX_OK;
    for (size_t run = 0; run < copy->count && status == BLASMUX_OK; run++) {
        char *near = (char *)copy->host + run * copy->host_pitch;
        CUdeviceptr far = (CUdeviceptr)copy->memory + copy->offset + run * copy->pitch;
        status = is_upload ? DRIVER(cuMemcpyHtoDAsync, far, near, copy->width, stream)
                           : DRIVER(cuMemcpyDtoHAsync, near, far, copy->width, stream);
    }
    return status;
}

static blasmux_status transfer(void *queue, const blasmux_copy *copy, bool is_upload) {
    /* The driver's limit on a pitch is that of an int. */
    if (copy->count == 1 || copy->pitch > INT_MAX || copy->host_pitch > INT_MAX)
        return copy_runs(stream_of(queue), copy, is_upload);
    /* The driver ignores whichever address does not match a side's memory type. */
    CUdeviceptr far = (CUdeviceptr)copy->memory + copy->offset;
    CUDA_MEMCPY2D rectangle = {
        .srcMemoryType = is_upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .srcHost = copy->host,
        .srcDevice = far,
        .srcPitch = is_upload ? copy->host_pitch : copy->pitch,
        .dstMemoryType = is_upload ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
        .dstHost = copy->host,
        .dstDevice = far,
        .dstPitch = is_upload ? copy->pitch : copy->host_pitch,
        .WidthInBytes = copy->width,
        .Height = copy->count,
    };
    return DRIVER(cuMemcpy2DAsync, &rectangle, stream_of(queue));
}

static blasmux_status upload(void *queue, const blasmux_copy *copy) {
    return transfer(queue, copy, true);
}

static blasmux_status download(void *queue, const blasmux_copy *copy) {
    return transfer(queue, copy, false);
}

const blasmux_backend *blasmux_backend_entry(const blasmux_host *core) {
    static const char *const DEPENDS_ON[] = {"$CUDA_VISIBLE_DEVICES", "$CUDA_DEVICE_ORDER",
                                             "/sys/module/nvidia/version",
                                             "/sys/bus/pci/drivers/nvidia/*:*/device", NULL};
    static const blasmux_device_operations OPERATIONS = {
        .load = cublas_load,
        .open = open_device,
        .enter = enter,
        .leave = leave,
        .allocate = allocate,
        .release = release,
        .allocate_pinned = allocate_pinned,
        .is_pinned = is_pinned,
        .create_queue = create_queue,
        .finish = finish,
        .create_event = create_event,
        .record = record,
        .wait = wait_for,
        .query = query,
        .upload = upload,
        .download = download,
        .supports = cublas_supports,
        .compute = cublas_compute,
        .depends_on = DEPENDS_ON,
    };
    static const blasmux_backend BACKEND = {BLASMUX_BACKEND_VERSION, "cublas", .rank = 10,
                                            .device = &OPERATIONS};
    host = core;
    return &BACKEND;
}
