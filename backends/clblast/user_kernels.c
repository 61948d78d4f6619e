/* Builds the program's own kernels, and checks their arguments before a driver can trip on them. */
#include "user_kernels.h"

#include "programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum parameter { UNKNOWN, SCALAR, BUFFER, UNSUPPORTED };

struct user_kernel {
    pthread_mutex_t lock; /* from setting the arguments until the launch has taken them */
    cl_kernel kernel;
    cl_uint count;
    enum parameter parameters[BLASMUX_MAX_KERNEL_ARGUMENTS];
};

static enum parameter parameter_of(cl_kernel kernel, cl_uint index) {
    cl_kernel_arg_address_qualifier space = 0;
    char type[BLASMUX_TEXT_SIZE] = "";
    if (cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                            NULL) ||
        cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL))
        return UNKNOWN;
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        return strcmp(type, "sampler_t") == 0 ? UNSUPPORTED : SCALAR;
    cl_kernel_arg_access_qualifier access =
        CL_KERNEL_ARG_ACCESS_NONE; /* only images have another */
    cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                        NULL);
    return space == CL_KERNEL_ARG_ADDRESS_LOCAL || access != CL_KERNEL_ARG_ACCESS_NONE ? UNSUPPORTED
                                                                                       : BUFFER;
}

static blasmux_status find_parameters(struct user_kernel *own) {
    cl.GetKernelInfo(own->kernel, CL_KERNEL_NUM_ARGS, sizeof own->count, &own->count, NULL);
    if (own->count > BLASMUX_MAX_KERNEL_ARGUMENTS)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "source has %u parameters, and the most is %d",
                          own->count, BLASMUX_MAX_KERNEL_ARGUMENTS);
    for (cl_uint i = 0; i < own->count; i++) {
        own->parameters[i] = parameter_of(own->kernel, i);
        if (own->parameters[i] == UNSUPPORTED)
            return host->fail(BLASMUX_INVALID_ARGUMENT,
                              "parameter %u of source is neither a buffer nor a scalar; declare "
                              "local memory inside the kernel",
                              i);
    }
    return BLASMUX_OK;
}

static blasmux_kernel_info describe(cl_kernel kernel, cl_device_id id) {
    size_t largest = 1, multiple = 1;
    cl_ulong local = 0;
    cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest,
                              NULL);
    cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                              sizeof multiple, &multiple, NULL);
    cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local, &local, NULL);
    return (blasmux_kernel_info){(int64_t)largest, (int64_t)multiple, (int64_t)local};
}

static blasmux_status compile(const struct device *device, const blasmux_kernel_source *source,
                              cl_kernel *kernel) {
    char *options = NULL;
    if (asprintf(&options, "-cl-kernel-arg-info %s",
                 source->opencl_options ? source->opencl_options : "") < 0)
        return check(CL_OUT_OF_HOST_MEMORY, "build a kernel");
    cl_program program = NULL;
    blasmux_status status = build_program(device, source->opencl, options, &program);
    free(options);
    if (status != BLASMUX_OK)
        return status;
    cl_int code;
    *kernel = cl.CreateKernel(program, source->name, &code);
    cl.ReleaseProgram(program);
    if (code == CL_INVALID_KERNEL_NAME)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "source has no kernel with the name %s",
                          source->name);
    return check(code, "build a kernel");
}

blasmux_status build_user_kernel(void *device, const blasmux_kernel_source *source, void **kernel,
                                 blasmux_kernel_info *info) {
    const struct device *owner = device;
    if (!source->opencl)
        return BLASMUX_OK;
    struct user_kernel *own = malloc(sizeof *own);
    if (!own)
        return check(CL_OUT_OF_HOST_MEMORY, "build a kernel");
    *own = (struct user_kernel){.lock = PTHREAD_MUTEX_INITIALIZER};
    blasmux_status status = compile(owner, source, &own->kernel);
    if (status == BLASMUX_OK)
        status = find_parameters(own);
    if (status != BLASMUX_OK) {
        destroy_user_kernel(own);
        return status;
    }
    *info = describe(own->kernel, owner->id);
    *kernel = own;
    return BLASMUX_OK;
}

void destroy_user_kernel(void *kernel) {
    struct user_kernel *own = kernel;
    if (own->kernel)
        cl.ReleaseKernel(own->kernel);
    free(own);
}

static blasmux_status set_arguments(const struct user_kernel *own, const blasmux_launch *launch) {
    if ((cl_uint)launch->count != own->count)
        return host->fail(BLASMUX_INVALID_ARGUMENT, "kernel takes %u arguments, but %d are set",
                          own->count, launch->count);
    for (cl_uint i = 0; i < own->count; i++) {
        const blasmux_kernel_argument *argument = &launch->arguments[i];
        if (own->parameters[i] == (argument->is_memory ? SCALAR : BUFFER))
            return host->fail(BLASMUX_INVALID_ARGUMENT, "argument %u of kernel must be a %s", i,
                              argument->is_memory ? "scalar" : "buffer");
        if (check(cl.SetKernelArg(own->kernel, i, argument->size, argument->value), "take it") !=
            BLASMUX_OK)
            return host->fail(BLASMUX_INVALID_ARGUMENT,
                              "argument %u of kernel has %zu bytes, and %s", i, argument->size,
                              host->message());
    }
    return BLASMUX_OK;
}

static blasmux_status enqueue(struct queue *queue, cl_kernel kernel, const blasmux_launch *launch) {
    const size_t *groups = launch->groups, *group = launch->group_size;
    const size_t total[] = {groups[0] * group[0], groups[1] * group[1], groups[2] * group[2]};
    cl_int code = cl.EnqueueNDRangeKernel(queue->commands, kernel, (cl_uint)launch->dimensions,
                                          NULL, total, group, 0, NULL, NULL);
    blasmux_status status = submit(queue, code, "start the kernel");
    /* A lack of resources is the launch's fault only if the device still answers. */
    if (status == BLASMUX_INVALID_ARGUMENT ||
        (code == CL_OUT_OF_RESOURCES && cl.Finish(queue->commands) == CL_SUCCESS))
        return host->fail(
            BLASMUX_INVALID_ARGUMENT,
            "global_size and group_size give %zu x %zu x %zu groups of %zu x %zu x %zu, and %s",
            groups[0], groups[1], groups[2], group[0], group[1], group[2], host->message());
    return status;
}

blasmux_status launch_user_kernel(void *queue, void *kernel, const blasmux_launch *launch) {
    struct user_kernel *own = kernel;
    pthread_mutex_lock(&own->lock);
    blasmux_status status = set_arguments(own, launch);
    if (status == BLASMUX_OK)
        status = enqueue(queue, own->kernel, launch);
    pthread_mutex_unlock(&own->lock);
    return status;
}
