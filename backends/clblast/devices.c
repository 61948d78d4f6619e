/* Lists the devices of every OpenCL platform, and opens one. */
#include "devices.h"

#include "tuning.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_PLATFORMS = 16 };

/* Kernels index with int. This is fewer than 2^31 floats by enough for a last, partial tile. */
static const uint64_t INDEXABLE_BYTES = ((1ULL << 31) - (1ULL << 24)) * sizeof(float);

static struct listed_device {
    cl_platform_id platform;
    cl_device_id id;
} listed[BLASMUX_MAX_DEVICES];

static struct device *open_devices;
static pthread_mutex_t lists_mutex = PTHREAD_MUTEX_INITIALIZER;

/* A number or a set of flags. Zero if the device does not say. */
static cl_ulong wide_property(cl_device_id id, cl_device_info property) {
    cl_ulong value = 0;
    cl.GetDeviceInfo(id, property, sizeof value, &value, NULL);
    return value;
}

static bool has_double(cl_device_id id) {
    return wide_property(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
}

static uint64_t largest_buffer(cl_device_id id) {
    cl_ulong allowed = wide_property(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    return MIN(allowed, INDEXABLE_BYTES);
}

static blasmux_device_kind kind_of(cl_device_id id) {
    if (wide_property(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU)
        return BLASMUX_DEVICE_CPU;
    cl_bool is_unified = CL_FALSE;
    cl.GetDeviceInfo(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_unified, &is_unified, NULL);
    return is_unified ? BLASMUX_DEVICE_INTEGRATED : BLASMUX_DEVICE_GPU;
}

/* OpenCL refuses a buffer that is too short for a text, so they are read whole and then cut. */
static void describe(struct listed_device device, blasmux_device_info *info) {
    char name[BLASMUX_TEXT_SIZE] = "", platform[BLASMUX_TEXT_SIZE] = "";
    char driver[BLASMUX_TEXT_SIZE] = "";
    cl.GetDeviceInfo(device.id, CL_DEVICE_NAME, sizeof name, name, NULL);
    cl.GetDeviceInfo(device.id, CL_DRIVER_VERSION, sizeof driver, driver, NULL);
    cl.GetPlatformInfo(device.platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL);
    *info = (blasmux_device_info){.kind = kind_of(device.id),
                                  .has_double = has_double(device.id),
                                  .memory = wide_property(device.id, CL_DEVICE_GLOBAL_MEM_SIZE),
                                  .largest_buffer = largest_buffer(device.id)};
    snprintf(info->name, sizeof info->name, "%.*s", BLASMUX_NAME_SIZE - 1, name);
    snprintf(info->platform, sizeof info->platform, "%.72s %.48s", platform, driver);
}

/* A platform that fails is passed over, so that it does not hide the others. */
static void list_platform(cl_platform_id platform, blasmux_device_info *devices, int *count) {
    cl_device_id ids[BLASMUX_MAX_DEVICES];
    cl_uint found = 0;
    if (cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, BLASMUX_MAX_DEVICES, ids, &found))
        return;
    for (cl_uint i = 0; i < found && *count < BLASMUX_MAX_DEVICES; i++, ++*count) {
        listed[*count] = (struct listed_device){platform, ids[i]};
        describe(listed[*count], &devices[*count]);
    }
}

static const char *remedy_for_no_platform(void) {
    const char *vendors = secure_getenv("OCL_ICD_VENDORS");
    if (vendors && *vendors)
        return "unset OCL_ICD_VENDORS, or set it to a folder with the .icd file of a working "
               "driver";
    if (host->open_library((const char *const[]){"libnvidia-opencl.so.1", NULL}))
        return "NVIDIA's OpenCL driver is installed: check that nvidia-smi finds the card, and "
               "that "
               "/etc/OpenCL/vendors/nvidia.icd exists and holds the line libnvidia-opencl.so.1";
    return "install your GPU's OpenCL driver, such as nvidia-opencl-icd, intel-opencl-icd or "
           "mesa-opencl-icd, and check that a .icd file in /etc/OpenCL/vendors names its library";
}

blasmux_status list_devices(blasmux_library *library, blasmux_device_info *devices, int *count) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint found = 0;
    *count = 0;
    cl_int code = cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &found);
    if (code != CL_SUCCESS || found == 0) {
        library->remedy = remedy_for_no_platform();
        return host->fail(BLASMUX_UNAVAILABLE, "the OpenCL loader finds no platform (error %d)",
                          code);
    }
    pthread_mutex_lock(&lists_mutex);
    for (cl_uint i = 0; i < MIN(found, MAX_PLATFORMS); i++)
        list_platform(platforms[i], devices, count);
    pthread_mutex_unlock(&lists_mutex);
    if (*count > 0)
        return BLASMUX_OK;
    library->remedy = "check that the OpenCL driver matches the GPU, and that this user may open "
                      "/dev/dri/render*, /dev/kfd or /dev/nvidia*; clinfo shows what it finds";
    return host->fail(BLASMUX_UNAVAILABLE, "no OpenCL platform has a device (%u tried)", found);
}

/* The device keeps its context for good, as do the programs in CLBlast's cache. */
static cl_int add_device(cl_context context, cl_device_id id, void **device) {
    struct device *added = malloc(sizeof *added);
    if (!added)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int code;
    *added = (struct device){id,
                             context,
                             cl.CreateCommandQueue(context, id, 0, &code),
                             has_double(id),
                             largest_buffer(id),
                             PTHREAD_MUTEX_INITIALIZER,
                             .next = open_devices};
    if (code != CL_SUCCESS) {
        free(added);
        return code;
    }
    cl.RetainContext(context);
    tune_device(id);
    *device = open_devices = added;
    return CL_SUCCESS;
}

blasmux_status open_device(int index, void **device) {
    pthread_mutex_lock(&lists_mutex);
    cl_device_id id = listed[index].id;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)listed[index].platform, 0};
    cl_int code;
    cl_context context = cl.CreateContext(properties, 1, &id, NULL, NULL, &code);
    if (code == CL_SUCCESS) {
        code = add_device(context, id, device);
        cl.ReleaseContext(context);
    }
    pthread_mutex_unlock(&lists_mutex);
    return check(code, "open the device");
}

blasmux_status device_in_context(cl_context context, cl_device_id id, void **device, int *index) {
    pthread_mutex_lock(&lists_mutex);
    int place = 0;
    while (place < BLASMUX_MAX_DEVICES && listed[place].id != id)
        place++;
    struct device *known = open_devices;
    while (known && (known->context != context || known->id != id))
        known = known->next;
    blasmux_status status = BLASMUX_OK;
    if (place == BLASMUX_MAX_DEVICES)
        status =
            host->fail(BLASMUX_INVALID_ARGUMENT, "its device is a sub-device, or is not listed");
    else if (known)
        *device = known;
    else
        status = check(add_device(context, id, device), "use the program's context");
    pthread_mutex_unlock(&lists_mutex);
    if (status == BLASMUX_OK)
        *index = place;
    return status;
}
