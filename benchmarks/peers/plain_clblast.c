/* sgemm_ and dgemm_ as a program would write them with CLBlast alone: blocking copies from ordinary
 * memory into buffers that are kept, on the first OpenCL GPU. For one thread and no empty sizes.
 *
 * CLBlast keeps kernel parameters for the whole process. To time it untuned, use a process in which
 * blasmux's clblast back end has not run. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_PLATFORMS = 16 };

/* A matrix, without its padding on the device. */
struct matrix {
    cl_mem buffer;
    size_t rows, columns;
    size_t capacity, width, host_pitch; /* in bytes */
};

static cl_context context;
static cl_command_queue queue;
static struct matrix device_a, device_b, device_c;

static void require(int code, const char *action) {
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "plain_clblast: could not %s: OpenCL error %d\n", action, code);
    exit(EXIT_FAILURE);
}

static void start(void) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    require(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "find a platform");
    cl_device_id device = NULL;
    cl_int code = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS && code != CL_SUCCESS; i++)
        code = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    require(code, "find a GPU");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    require(code, "create a context");
    queue = clCreateCommandQueue(context, device, 0, &code);
    require(code, "create a queue");
}

static CLBlastTranspose option(const char *transpose) {
    return toupper(*transpose) == 'N' ? CLBlastTransposeNo : CLBlastTransposeYes;
}

static void reserve(struct matrix *matrix, const char *transpose, int rows, int columns, int ld,
                    size_t element_size) {
    bool is_plain = option(transpose) == CLBlastTransposeNo;
    matrix->rows = is_plain ? rows : columns;
    matrix->columns = is_plain ? columns : rows;
    matrix->width = matrix->rows * element_size;
    matrix->host_pitch = ld * element_size;
    if (matrix->width * matrix->columns <= matrix->capacity)
        return;
    if (!queue)
        start();
    if (matrix->buffer)
        clReleaseMemObject(matrix->buffer);
    cl_int code;
    matrix->capacity = matrix->width * matrix->columns;
    matrix->buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, matrix->capacity, NULL, &code);
    require(code, "allocate a buffer");
}

#define WHOLE                                                                                      \
    queue, matrix->buffer, CL_TRUE, 0, matrix->width * matrix->columns, data, 0, NULL, NULL
#define PADDED                                                                                     \
    queue, matrix->buffer, CL_TRUE, (size_t[3]){0}, (size_t[3]){0},                                \
        (size_t[]){matrix->width, matrix->columns, 1}, 0, 0, matrix->host_pitch, 0, data, 0, NULL, \
        NULL

static void send(const struct matrix *matrix, const void *data) {
    bool is_whole = matrix->host_pitch == matrix->width;
    require(is_whole ? clEnqueueWriteBuffer(WHOLE) : clEnqueueWriteBufferRect(PADDED), "upload");
}

static void fetch(const struct matrix *matrix, void *data) {
    bool is_whole = matrix->host_pitch == matrix->width;
    require(is_whole ? clEnqueueReadBuffer(WHOLE) : clEnqueueReadBufferRect(PADDED), "download");
}

#define ON_DEVICE(matrix) (matrix).buffer, 0, (matrix).rows
#define GEMM(function, type)                                                                       \
    function(CLBlastLayoutColMajor, option(transa), option(transb), m, n, k, (type)alpha,          \
             ON_DEVICE(device_a), ON_DEVICE(device_b), (type)beta, ON_DEVICE(device_c), &queue,    \
             NULL)

static void gemm(size_t size, const char *transa, const char *transb, int m, int n, int k,
                 double alpha, const void *a, int lda, const void *b, int ldb, double beta, void *c,
                 int ldc) {
    reserve(&device_a, transa, m, k, lda, size);
    reserve(&device_b, transb, k, n, ldb, size);
    reserve(&device_c, "N", m, n, ldc, size);
    send(&device_a, a);
    send(&device_b, b);
    if (beta != 0)
        send(&device_c, c);
    require(size == sizeof(float) ? GEMM(CLBlastSgemm, float) : GEMM(CLBlastDgemm, double),
            "multiply");
    fetch(&device_c, c);
}

void sgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
            const float *beta, float *c, const int *ldc) {
    gemm(sizeof *c, transa, transb, *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}

void dgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc) {
    gemm(sizeof *c, transa, transb, *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}
