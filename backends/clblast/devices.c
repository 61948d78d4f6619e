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
    for (cl_uint i = 0; i < MIN(found, MAX_PLATFORMS); i++)
        list_platform(platforms[i], devices, count);
    if (*count > 0)
        return BLASMUX_OK;
    library->remedy = "check that the OpenCL driver matches the GPU, and that this user may open "
                      "/dev/dri/render*, /dev/kfd or /dev/nvidia*; clinfo shows what it finds";
    return host->fail(BLASMUX_UNAVAILABLE, "no OpenCL platform has a device (%u tried)", found);
}

blasmux_status open_device(int index, void **device) {
    cl_device_id id = listed[index].id;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)listed[index].platform, 0};
    struct device *opened = malloc(sizeof *opened);
    if (!opened)
        return check(CL_OUT_OF_HOST_MEMORY, "open the device");
    *opened =
        (struct device){id, .has_double = has_double(id), .largest_buffer = largest_buffer(id)};
    cl_int code;
    opened->context = cl.CreateContext(properties, 1, &id, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        opened->service = cl.CreateCommandQueue(opened->context, id, 0, &code);
    if (code != CL_SUCCESS) {
        if (opened->context)
            cl.ReleaseContext(opened->context);
        free(opened);
        return check(code, "open the device");
    }
    tune_device(id);
    *device = opened;
    return BLASMUX_OK;
}
