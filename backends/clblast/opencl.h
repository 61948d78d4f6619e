/* The two vendor libraries, opened at run time, and what their error codes mean. */
#ifndef CLBLAST_OPENCL_H
#define CLBLAST_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>

#include <blasmux/backend.h>

enum { PRECISION_COUNT = BLASMUX_Z + 1 };

/* clang-format off */
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(BuildProgram) X(CreateBuffer) X(CreateCommandQueue) X(CreateContext) X(CreateKernel)         \
    X(CreateProgramWithSource) X(EnqueueBarrierWithWaitList) X(EnqueueMapBuffer)                   \
    X(EnqueueMarkerWithWaitList) X(EnqueueNDRangeKernel) X(EnqueueReadBuffer)                      \
    X(EnqueueReadBufferRect) X(EnqueueWriteBuffer) X(EnqueueWriteBufferRect) X(Finish) X(Flush)    \
    X(GetCommandQueueInfo) X(GetDeviceIDs) X(GetDeviceInfo) X(GetEventInfo)                        \
    X(GetEventProfilingInfo) X(GetKernelArgInfo) X(GetKernelInfo) X(GetKernelWorkGroupInfo)        \
    X(GetMemObjectInfo) X(GetPlatformIDs) X(GetPlatformInfo) X(GetProgramBuildInfo)                \
    X(EnqueueUnmapMemObject) X(ReleaseCommandQueue) X(ReleaseContext) X(ReleaseEvent)              \
    X(ReleaseKernel) X(ReleaseMemObject) X(ReleaseProgram) X(RetainContext) X(SetKernelArg)

/* The routines that need more than one line. The others are in bindings.c. */
#define CLBLAST_FUNCTIONS(X)                                                                       \
    X(SgemmWithTempBuffer) X(DgemmWithTempBuffer) X(CgemmWithTempBuffer) X(ZgemmWithTempBuffer)    \
    X(SGemmTempBufferSize) X(DGemmTempBufferSize) X(CGemmTempBufferSize) X(ZGemmTempBufferSize)    \
    X(SgemmStridedBatched) X(DgemmStridedBatched) X(CgemmStridedBatched) X(ZgemmStridedBatched)    \
    X(OverrideParameters)
/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name */
#define OPENCL_MEMBER(name) __typeof__(cl##name) *name;
#define CLBLAST_MEMBER(name) __typeof__(CLBlast##name) *name;
/* NOLINTEND(bugprone-macro-parentheses) */

extern struct opencl_functions { OPENCL_FUNCTIONS(OPENCL_MEMBER) } cl;

extern struct clblast_functions { CLBLAST_FUNCTIONS(CLBLAST_MEMBER) } clblast;

extern const blasmux_host *host;

/* Fills in `cl` and `clblast` without starting any OpenCL driver. Gives CLBlast's handle. */
blasmux_status open_libraries(blasmux_library *library, void **handle);

/* The status for a code of either library. `action` completes "OpenCL could not ...". */
blasmux_status check(int code, const char *action);

/* CLBlast's caches are not safe against threads, so one lock covers every call into it. */
void lock_clblast(void);
void unlock_clblast(void);

/* ---- The arguments of a call, as CLBlast takes them ------------------------------------------ */

static inline float scalar_S(blasmux_scalar value) {
    return (float)value.re;
}

static inline double scalar_D(blasmux_scalar value) {
    return value.re;
}

static inline cl_float2 scalar_C(blasmux_scalar value) {
    return (cl_float2){{(float)value.re, (float)value.im}};
}

static inline cl_double2 scalar_Z(blasmux_scalar value) {
    return (cl_double2){{value.re, value.im}};
}

static inline bool is_zero(blasmux_scalar value) {
    return value.re == 0 && value.im == 0;
}

static inline CLBlastTranspose transpose_of(char letter) {
    if (letter == 'N')
        return CLBlastTransposeNo;
    return letter == 'T' ? CLBlastTransposeYes : CLBlastTransposeConjugate;
}

#define STRIDED(operand) (operand).base, (operand).offset, (operand).stride

#endif
