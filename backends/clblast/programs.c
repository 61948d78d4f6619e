/* Compiles OpenCL C, and reports the compiler's log. */
#include "programs.h"

#include <stdlib.h>

static blasmux_status report_log(const struct device *device, cl_program program,
                                 const char *problem) {
    size_t size = 0;
    cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    host->fail(BLASMUX_INVALID_ARGUMENT, "%s:\n%s", problem, log ? log : "");
    free(log);
    return BLASMUX_INVALID_ARGUMENT;
}

blasmux_status build_program(const struct device *device, const char *text, const char *options,
                             cl_program *program) {
    cl_int code;
    cl_program built = cl.CreateProgramWithSource(device->context, 1, &text, NULL, &code);
    if (code == CL_SUCCESS)
        code = cl.BuildProgram(built, 1, &device->id, options, NULL, NULL);
    blasmux_status status;
    if (code == CL_BUILD_PROGRAM_FAILURE)
        status = report_log(device, built, "source does not compile");
    else if (code == CL_INVALID_BUILD_OPTIONS)
        status = report_log(device, built, "the compiler refuses source's opencl_options");
    else if (code == CL_COMPILER_NOT_AVAILABLE)
        status = host->fail(BLASMUX_UNAVAILABLE, "this OpenCL driver has no compiler");
    else
        status = check(code, "build a program");
    if (status == BLASMUX_OK)
        *program = built;
    else if (built)
        cl.ReleaseProgram(built);
    return status;
}
