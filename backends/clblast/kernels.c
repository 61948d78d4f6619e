/* Builds the kernels of kernels.cl for a precision, and launches them. */
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

static const char SOURCE[] = {
#include "kernel_source.inc"
    0};

static const char *const KERNEL_NAMES[KERNEL_COUNT] = {[KERNEL_SOLVE] = "solve_triangle",
                                                       [KERNEL_EXPAND] = "expand_triangle",
                                                       [KERNEL_MERGE] = "merge_product",
                                                       [KERNEL_CLEAR] = "clear_vector"};

static blasmux_status report_build_log(const struct device *device, cl_program program) {
    size_t size = 0;
    cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    for (char *letter = log; letter && *letter; letter++)
        if (*letter == '\n')
            *letter = ' ';
    host->fail(BLASMUX_DEVICE_FAILED, "OpenCL could not compile a kernel: %s", log ? log : "");
    free(log);
    return BLASMUX_DEVICE_FAILED;
}

static cl_int compile(const struct device *device, blasmux_precision precision,
                      cl_program program) {
    /* Unless asked, a driver may divide floats with an error of 2.5 units in the last place. */
    cl_device_fp_config abilities = 0;
    cl.GetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof abilities, &abilities, NULL);
    bool can_round = abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    char options[BLASMUX_NAME_SIZE];
    snprintf(options, sizeof options, "-w -DIS_DOUBLE=%d -DIS_COMPLEX=%d %s",
             blasmux_is_double(precision), blasmux_is_complex(precision),
             can_round ? "-cl-fp32-correctly-rounded-divide-sqrt" : "");
    return cl.BuildProgram(program, 1, &device->id, options, NULL, NULL);
}

static blasmux_status build_kernels(struct device *device, blasmux_precision precision) {
    cl_int code;
    cl_program program =
        cl.CreateProgramWithSource(device->context, 1, (const char *[]){SOURCE}, NULL, &code);
    if (code == CL_SUCCESS)
        code = compile(device, precision, program);
    cl_kernel *kernels = device->kernels[precision];
    for (int i = 0; i < KERNEL_COUNT && code == CL_SUCCESS; i++)
        if (!kernels[i])
            kernels[i] = cl.CreateKernel(program, KERNEL_NAMES[i], &code);
    blasmux_status status = code == CL_BUILD_PROGRAM_FAILURE ? report_build_log(device, program)
                                                             : check(code, "build a kernel");
    if (program)
        cl.ReleaseProgram(program);
    return status;
}

/* No buffer has 2^31 elements, so a step that does not fit is one that is never taken. */
static cl_int4 narrow(struct view view) {
    return (cl_int4){{(cl_int)view.offset, (cl_int)view.row_step, (cl_int)view.column_step}};
}

static cl_int set_arguments(cl_kernel kernel, const struct job *job) {
    const cl_int rows = (cl_int)job->rows, columns = (cl_int)job->columns;
    const cl_int4 from = narrow(job->source), to = narrow(job->target);
    const cl_float2 single = scalar_C(job->scalar);
    const cl_double2 twice = scalar_Z(job->scalar);
    const void *scalar = blasmux_is_double(job->precision) ? (const void *)&twice : &single;
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {{sizeof rows, &rows},
                     {sizeof columns, &columns},
                     {sizeof job->options, &job->options},
                     {blasmux_element_size(job->precision), scalar},
                     {sizeof(cl_mem), &job->source.buffer},
                     {sizeof from, &from},
                     {sizeof(cl_mem), &job->target.buffer},
                     {sizeof to, &to}};
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < sizeof arguments / sizeof *arguments && code == CL_SUCCESS; i++)
        code = cl.SetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
    return code;
}

blasmux_status run_kernel(struct queue *queue, const struct job *job) {
    cl_kernel *kernel = &queue->device->kernels[job->precision][job->kernel];
    blasmux_status status = *kernel ? BLASMUX_OK : build_kernels(queue->device, job->precision);
    if (status != BLASMUX_OK)
        return status;
    size_t items = job->kernel == KERNEL_SOLVE ? job->columns : job->rows * job->columns;
    const size_t group = GROUP_SIZE, total = roundup(items, group);
    cl_int code = set_arguments(*kernel, job);
    if (code == CL_SUCCESS)
        code = cl.EnqueueNDRangeKernel(queue->commands, *kernel, 1, NULL, &total, &group, 0, NULL,
                                       NULL);
    return submit(queue, code, "start a kernel");
}
