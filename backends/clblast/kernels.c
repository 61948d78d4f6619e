/* Builds the kernels of kernels.cl for a precision, and launches them. */
#include "kernels.h"

#include "programs.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static const char SOURCE[] = {
#include "kernel_source.inc"
    0};

static const char *const KERNEL_NAMES[KERNEL_COUNT] = {[KERNEL_SOLVE] = "solve_triangle",
                                                       [KERNEL_EXPAND] = "expand_triangle",
                                                       [KERNEL_MERGE] = "merge_product",
                                                       [KERNEL_CLEAR] = "clear_vector"};

/* A device that cannot build these is of no use, and the core says so in one line. */
static blasmux_status report_failed_build(void) {
    char line[4 * BLASMUX_TEXT_SIZE];
    snprintf(line, sizeof line, "%s", host->message());
    for (char *end = strchr(line, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    return host->fail(BLASMUX_DEVICE_FAILED, "OpenCL could not build a kernel of blasmux: %s",
                      line);
}

static blasmux_status compile(const struct device *device, blasmux_precision precision,
                              cl_program *program) {
    /* Unless asked, a driver may divide floats with an error of 2.5 units in the last place. */
    cl_device_fp_config abilities = 0;
    cl.GetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof abilities, &abilities, NULL);
    bool can_round = abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    char options[BLASMUX_NAME_SIZE];
    snprintf(options, sizeof options, "-w -DIS_DOUBLE=%d -DIS_COMPLEX=%d %s",
             blasmux_is_double(precision), blasmux_is_complex(precision),
             can_round ? "-cl-fp32-correctly-rounded-divide-sqrt" : "");
    blasmux_status status = build_program(device, SOURCE, options, program);
    return status == BLASMUX_OK || status == BLASMUX_NO_MEMORY ? status : report_failed_build();
}

static blasmux_status build_kernels(struct device *device, blasmux_precision precision) {
    cl_program program = NULL;
    blasmux_status status = compile(device, precision, &program);
    if (status != BLASMUX_OK)
        return status;
    cl_int code = CL_SUCCESS;
    cl_kernel *kernels = device->kernels[precision];
    for (int i = 0; i < KERNEL_COUNT && code == CL_SUCCESS; i++)
        if (!kernels[i])
            kernels[i] = cl.CreateKernel(program, KERNEL_NAMES[i], &code);
    cl.ReleaseProgram(program);
    return check(code, "build a kernel");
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

static blasmux_status launch(struct queue *queue, const struct job *job) {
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

blasmux_status run_kernel(struct queue *queue, const struct job *job) {
    pthread_mutex_lock(&queue->device->lock);
    blasmux_status status = launch(queue, job);
    pthread_mutex_unlock(&queue->device->lock);
    return status;
}
