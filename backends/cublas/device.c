/* Contexts and memory. The device's primary context is shared with a program that
 * uses CUDA itself, so nothing here touches its streams or leaves its thread changed. */
#include "vendor.h"

#include <stdlib.h>
#include <sys/mman.h>

const blasmux_host *host;

struct pinned {
    void *start;
    size_t bytes;
    struct pinned *next;
};

/* Entries nest when a kernel's C function calls the BLAS. */
static _Thread_local int entries;
static _Thread_local CUstreamCaptureMode program_capture_mode;

blasmux_status out_of_memory(void) {
    return host->fail(BLASMUX_NO_MEMORY, "out of host memory");
}

static blasmux_status retain_context(struct device *device) {
    unsigned long long id = 0;
    CUcontext context = NULL;
    blasmux_status status = DRIVER(cuDevicePrimaryCtxRetain, &context, device->device);
    if (status == BLASMUX_OK)
        status = DRIVER(cuCtxGetId, context, &id);
    if (status == BLASMUX_OK)
        status = DRIVER(cuCtxPushCurrent, context);
    if (status == BLASMUX_OK) {
        load_split_kernels(device);
        DRIVER(cuCtxPopCurrent, &(CUcontext){NULL});
        device->context = context;
        device->context_id = id;
    }
    return status;
}

static blasmux_status open_device(int index, void **handle) {
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return out_of_memory();
    pthread_mutex_init(&device->lock, NULL);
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

/* Returns the rest of the list. */
static struct pinned *unmap(struct pinned *pinned) {
    struct pinned *next = pinned->next;
    munmap(pinned->start, pinned->bytes);
    free(pinned);
    return next;
}

static blasmux_status enter(void *handle, bool *was_reset) {
    struct device *device = handle;
    blasmux_status status = BLASMUX_OK;
    if (!context_is_alive(device)) {
        pthread_mutex_lock(&device->lock);
        unsigned long long old_id = device->context_id;
        if (!context_is_alive(device))
            status = retain_context(device);
        *was_reset = device->context_id != old_id;
        while (*was_reset && device->pinned) /* the reset has only unpinned them */
            device->pinned = unmap(device->pinned);
        pthread_mutex_unlock(&device->lock);
    }
    if (status == BLASMUX_OK)
        status = DRIVER(cuCtxPushCurrent, device->context);
    /* Otherwise our calls would break a graph that the program is capturing on any thread. */
    if (status == BLASMUX_OK && entries++ == 0) {
        program_capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        DRIVER(cuThreadExchangeStreamCaptureMode, &program_capture_mode);
    }
    return status;
}

static void leave(void *handle) {
    (void)handle;
    if (--entries == 0)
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
    if (status != BLASMUX_OK || !pinned) {
        if (start != MAP_FAILED)
            munmap(start, bytes);
        free(pinned);
        return status;
    }
    pthread_mutex_lock(&device->lock);
    *pinned = (struct pinned){start, bytes, device->pinned};
    device->pinned = pinned;
    pthread_mutex_unlock(&device->lock);
    *memory = start;
    return BLASMUX_OK;
}

static void release_pinned(void *handle, void *memory) {
    struct device *device = handle;
    pthread_mutex_lock(&device->lock);
    struct pinned **link = &device->pinned;
    while (*link && (*link)->start != memory)
        link = &(*link)->next;
    if (*link) { /* unless another thread has just noticed a reset */
        DRIVER(cuMemHostUnregister, memory);
        *link = unmap(*link);
    }
    pthread_mutex_unlock(&device->lock);
}

/* The kind of the allocation that holds a whole range, and its device; 0 if there is none. */
static unsigned memory_type(const void *memory, size_t bytes, int *ordinal) {
    CUpointer_attribute asked[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    unsigned type = 0;
    CUdeviceptr start = 0, address = (CUdeviceptr)memory;
    size_t size = 0;
    void *answers[] = {&type, &start, &size, ordinal};
    bool is_known =
        VENDOR(driver_library, cuPointerGetAttributes)(4, asked, answers, address) == CUDA_SUCCESS;
    return is_known && address >= start && address + bytes <= start + size ? type : 0;
}

static bool is_pinned(void *handle, const void *memory, size_t bytes) {
    (void)handle;
    return memory_type(memory, bytes, &(int){0}) == CU_MEMORYTYPE_HOST;
}

static blasmux_status check_memory(void *handle, void *native, size_t bytes) {
    const struct device *device = handle;
    int ordinal = -1;
    if (memory_type(native, bytes, &ordinal) != CU_MEMORYTYPE_DEVICE || ordinal != device->device)
        return host->fail(BLASMUX_INVALID_ARGUMENT,
                          "no allocation on this device holds that range");
    /* A misaligned access would be fatal to the whole context. */
    if ((uintptr_t)native % sizeof(cuDoubleComplex) != 0)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "it is not aligned to 16 bytes; use an offset");
    return BLASMUX_OK;
}

const blasmux_backend *blasmux_backend_entry(const blasmux_host *core) {
    static const char *const DEPENDS_ON[] = {"$CUDA_VISIBLE_DEVICES", "$CUDA_DEVICE_ORDER",
                                             "/sys/module/nvidia/version",
                                             "/sys/bus/pci/drivers/nvidia/*:*/device", NULL};
    static const blasmux_resident_operations RESIDENT = {
        .release_pinned = release_pinned,
        .destroy_event = destroy_event,
        .destroy_queue = destroy_queue,
        .check_memory = check_memory,
        .is_idle = is_idle,
        .native_queue = stream_of,
        .wrap_queue = wrap_queue,
        .start_timer = start_timer,
        .stop_timer = stop_timer,
        .build_kernel = build_kernel,
        .destroy_kernel = destroy_kernel,
        .launch = launch_kernel,
    };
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
        .gains_from_halving = gains_from_halving,
        .trim = free_scratch,
        .split_scratch = SPLIT_SCRATCH_BYTES + SPLIT_WORKSPACE_BYTES,
        .depends_on = DEPENDS_ON,
        .resident = &RESIDENT,
        .wants_wide_tiles = wants_wide_tiles,
        .compute_part = cublas_compute_part,
        .scale = cublas_scale,
    };
    static const blasmux_backend BACKEND = {BLASMUX_BACKEND_VERSION, "cublas", .rank = 10,
                                            .device = &OPERATIONS};
    host = core;
    return &BACKEND;
}
