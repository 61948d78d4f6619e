/* Opens the OpenCL loader and CLBlast, and turns their error codes into statuses. */
#include "opencl.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct opencl_functions cl;
struct clblast_functions clblast;
const blasmux_host *host;

static pthread_mutex_t clblast_mutex = PTHREAD_MUTEX_INITIALIZER;

void lock_clblast(void) {
    pthread_mutex_lock(&clblast_mutex);
}

void unlock_clblast(void) {
    pthread_mutex_unlock(&clblast_mutex);
}

#define FIND_OPENCL(name) &&(cl.name = host->symbol(handle, "cl" #name))
#define FIND_CLBLAST(name) &&(clblast.name = host->symbol(handle, "CLBlast" #name))

/* CLBlast has no call for its version, but its file is named after it. */
static void describe_clblast(blasmux_library *library) {
    char file[PATH_MAX];
    snprintf(library->file, sizeof library->file, "%s", host->file_of(clblast.OverrideParameters));
    const char *suffix = realpath(library->file, file) ? strstr(basename(file), ".so.") : NULL;
    snprintf(library->version, sizeof library->version, "CLBlast%s%.32s", suffix ? " " : "",
             suffix ? suffix + strlen(".so.") : "");
}

static void *open_loader(void) {
    void *handle = host->open_library((const char *const[]){"libOpenCL.so.1", NULL});
    return handle OPENCL_FUNCTIONS(FIND_OPENCL) ? handle : NULL;
}

static void *open_clblast(void) {
    void *handle = host->open_library((const char *const[]){"libclblast.so.1", NULL});
    return handle CLBLAST_FUNCTIONS(FIND_CLBLAST) ? handle : NULL;
}

blasmux_status open_libraries(blasmux_library *library, void **handle) {
    library->remedy = "install an OpenCL 1.2 loader and CLBlast, which are ocl-icd-libopencl1 and "
                      "libclblast1 on Debian and Ubuntu";
    if (!open_loader())
        return BLASMUX_UNAVAILABLE;
    library->remedy = "install CLBlast 1.5 or later, which is libclblast1 on Debian and Ubuntu";
    *handle = open_clblast();
    if (!*handle)
        return BLASMUX_UNAVAILABLE;
    describe_clblast(library);
    return BLASMUX_OK;
}

static const char *meaning_of(int code) {
    switch (code) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE: return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources, or a kernel has faulted";
    case CL_OUT_OF_HOST_MEMORY: return "the driver is out of host memory";
    case CL_BUILD_PROGRAM_FAILURE: return "a kernel does not compile";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return "earlier work has failed";
    case CL_INVALID_COMMAND_QUEUE: return "the queue is lost";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE: return "the work group does not suit the kernel or the device";
    case CL_INVALID_GLOBAL_WORK_SIZE: return "the global size is too large for the device";
    case CL_INVALID_ARG_SIZE: return "its size is not that of the parameter";
    case CL_INVALID_BUFFER_SIZE: return "the buffer is too large";
    case CL_PLATFORM_NOT_FOUND_KHR: return "no driver is installed";
    case CLBlastInvalidLocalMemUsage: return "a kernel needs more local memory than the device has";
    default: return code > CL_PLATFORM_NOT_FOUND_KHR ? "see CL/cl.h" : "see clblast_c.h";
    }
}

/* A refusal leaves the device working. NVIDIA's driver reports a lost context as an invalid queue,
 * or as a lack of resources. */
static blasmux_status status_of(int code) {
    switch (code) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE: return BLASMUX_NO_MEMORY;
    case CL_INVALID_VALUE:
    case CL_MISALIGNED_SUB_BUFFER_OFFSET: return BLASMUX_INVALID_ARGUMENT;
    default: break;
    }
    bool is_refusal =
        (code <= CL_INVALID_HOST_PTR && code >= CL_INVALID_PROPERTY) ||
        (code <= CLBlastInsufficientMemoryY && code >= CLBlastNotImplemented) ||
        (code <= CLBlastInsufficientMemoryScalar && code >= CLBlastInsufficientMemoryTemp);
    return is_refusal ? BLASMUX_INVALID_ARGUMENT : BLASMUX_DEVICE_FAILED;
}

blasmux_status check(int code, const char *action) {
    if (code == CL_SUCCESS)
        return BLASMUX_OK;
    return host->fail(status_of(code), "OpenCL could not %s: error %d (%s)", action, code,
                      meaning_of(code));
}
