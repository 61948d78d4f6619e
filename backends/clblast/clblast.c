/* The OpenCL back end: registers it, and sends each routine to the code that computes it. */
#include "bindings.h"
#include "gemm.h"
#include "level3.h"
#include "timers.h"
#include "user_kernels.h"

enum {
    /* The solver's time grows with the square of the order; larger triangles are better as gemm. */
    LARGEST_SOLVE = 64,
    /* One work item does all of trsv, and a display's GPU kills kernels that run for long. */
    LARGEST_VECTOR_SOLVE = 2048
};

typedef blasmux_status runner(struct queue *queue, const blasmux_call *call);

/* NULL for a call that is declined. */
static runner *runner_for(const blasmux_call *call) {
    switch (call->routine) {
    case BLASMUX_GEMM: return run_gemm;
    case BLASMUX_GEMM_BATCH_STRIDED: return run_batch;
    case BLASMUX_SYMM:
    case BLASMUX_HEMM: return multiply_symmetric;
    case BLASMUX_GEMMTR:
    case BLASMUX_SYRK:
    case BLASMUX_HERK:
    case BLASMUX_SYR2K:
    case BLASMUX_HER2K: return update_triangle;
    case BLASMUX_TRMM: return multiply_triangular;
    case BLASMUX_TRSM: return solve_triangular;
    case BLASMUX_TRSV:
        return call->x.stride > 0 && call->n <= LARGEST_VECTOR_SOLVE ? solve_triangular : NULL;
    default: return has_binding(call) ? run_binding : NULL;
    }
}

static bool supports(void *device, const blasmux_call *call) {
    const struct device *own = device;
    return (own->has_double || !blasmux_is_double(call->precision)) && runner_for(call);
}

static blasmux_status compute(void *queue, const blasmux_call *call) {
    runner *run = runner_for(call);
    return run ? run(queue, call)
               : host->fail(BLASMUX_INVALID_ARGUMENT, "clblast does not support this call");
}

/* Listing the platforms starts every driver, so it comes only after CLBlast has been found. The
 * functions are looked up once, since other threads may be using them by a second call. */
static blasmux_status load(blasmux_library *library, blasmux_device_info *devices, int *count) {
    static blasmux_library opened;
    static bool is_open;
    void *handle = NULL;
    is_open = is_open || (open_libraries(&opened, &handle) == BLASMUX_OK && find_bindings(handle));
    *library = opened;
    if (!is_open)
        return BLASMUX_UNAVAILABLE;
    library->remedy = NULL;
    return list_devices(library, devices, count);
}

static const char *const DEPENDS_ON[] = {
    /* Which drivers the loader finds, and in what order. */
    "/etc/OpenCL/vendors/*.icd", "$OCL_ICD_VENDORS", "$OCL_ICD_FILENAMES", "$OCL_ICD_PLATFORM_SORT",
    "$OPENCL_VENDOR_PATH",
    /* Which devices they show. */
    "$CUDA_VISIBLE_DEVICES", "$CUDA_DEVICE_ORDER", "$ROCR_VISIBLE_DEVICES", "$GPU_DEVICE_ORDINAL",
    "$RUSTICL_ENABLE", "$RUSTICL_FEATURES", "$POCL_DEVICES",
    /* The cards' PCI ids, and the kernel's drivers. */
    "/sys/class/drm/renderD*/device/vendor", "/sys/class/drm/renderD*/device/device",
    "/sys/bus/pci/drivers/nvidia/*/device", "/sys/module/nvidia/version",
    "/sys/module/amdgpu/version", "$CLBLAST_BUILD_OPTIONS", NULL};

static const blasmux_resident_operations RESIDENT = {
    .release_pinned = release_pinned,
    .destroy_event = destroy_event,
    .destroy_queue = destroy_queue,
    .check_memory = check_memory,
    .is_idle = is_idle,
    .native_queue = native_queue,
    .wrap_queue = wrap_queue,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
    .build_kernel = build_user_kernel,
    .destroy_kernel = destroy_user_kernel,
    .launch = launch_user_kernel,
};

const blasmux_backend *blasmux_backend_entry(const blasmux_host *core) {
    static const blasmux_device_operations OPERATIONS = {
        .load = load,
        .open = open_device,
        .allocate = allocate,
        .release = release,
        .allocate_pinned = allocate_pinned,
        .create_queue = create_queue,
        .finish = finish,
        .trim = trim,
        .create_event = create_event,
        .record = record,
        .wait = wait_for,
        .query = query,
        .upload = upload,
        .download = download,
        .supports = supports,
        .compute = compute,
        .fits_scratch = fits_scratch,
        .largest_solve = LARGEST_SOLVE,
        .doubles_memory = true,
        .finish_trims = true,
        .must_idle_for_fork = true,
        .depends_on = DEPENDS_ON,
        .resident = &RESIDENT,
    };
    static const blasmux_backend BACKEND = {BLASMUX_BACKEND_VERSION, "clblast", .rank = 20,
                                            .device = &OPERATIONS};
    host = core;
    return &BACKEND;
}
