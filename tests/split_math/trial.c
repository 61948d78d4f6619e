/* Operands are filled, widened and compared by kernels, since they run to many gigabytes. */
#include "trial.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SOURCE[] =
    "typedef long long index;\n"
    "#define EACH index i = blockIdx.x * (index)blockDim.x + threadIdx.x; if (i >= count) return;\n"
    "__device__ unsigned long long mix(unsigned long long z) {\n"
    "    z *= 0x9e3779b97f4a7c15; z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;\n"
    "    z = (z ^ z >> 27) * 0x94d049bb133111eb; return z ^ z >> 31;\n"
    "}\n"
    "__global__ void fill(index count, float *x, index offset, index rows, index parts, index "
    "depth,\n"
    "                     index is_along_depth, index data, index seed) {\n"
    "    EACH\n"
    "    index row = i / parts % rows, column = i / parts / rows;\n"
    "    index term = is_along_depth ? row : column, other = is_along_depth ? column : row;\n"
    "    index twin = data == 3 ? term % (depth / 2) : term;\n"
    "    unsigned long long bits = mix(((other * depth + twin) * parts + i % parts) * 4 + seed);\n"
    "    float u = (bits >> 11) * 0x1p-53, v = (bits >> 11) * 0x1p-53 - 0.5;\n"
    "    float noise = 1 + (mix(i) >> 40) * 0x1p-36f;\n"
    "    float values[] = {v, u, ldexpf(v, (int)(bits % 2048 % 60) - 30),\n"
    "                      seed == 1 && twin != term ? -v * noise : v, floorf(v * 64),\n"
    "                      (float)(i % parts == 0 && row == (column * 1021 + 7) % rows),\n"
    "                      (float)(i % parts == 0 && row == column)};\n"
    "    x[offset + i] = values[data];\n"
    "}\n"
    "__global__ void widen(index count, float *x, index offset, double *y, index takes_size) {\n"
    "    EACH y[i] = takes_size ? fabsf(x[offset + i]) : x[offset + i];\n"
    "}\n"
    "__global__ void size_of(index count, double *x, double *y) {\n"
    "    EACH y[i] = hypot(x[2 * i], x[2 * i + 1]);\n"
    "}\n"
    "__global__ void compare(index count, float *x, index offset, double *exact, double *scale,\n"
    "                        index parts, unsigned long long *worst) {\n"
    "    EACH double miss = fabs(x[offset + i] - exact[i]);\n"
    "    miss = miss == 0 ? 0 : miss == miss ? miss / scale[i / parts] * 0x1p24 : 1e300;\n"
    "    if (__double_as_longlong(miss) > *worst) atomicMax(worst, __double_as_longlong(miss));\n"
    "}\n"
    "__global__ void differ(index count, unsigned *x, unsigned *y, double *found) {\n"
    "    EACH if (x[i] != y[i]) *found = 1;\n"
    "}\n";

enum kernel { FILL, WIDEN, SIZE_OF, COMPARE, DIFFER, KERNELS };

blasmux_queue *queue;
static blasmux_device *device;
static blasmux_kernel *kernels[KERNELS];

void must(blasmux_status status) {
    if (status != BLASMUX_OK)
        errx(EXIT_FAILURE, "%s", blasmux_error_message());
}

void trials_start(void) {
    static const char *const NAMES[] = {"fill", "widen", "size_of", "compare", "differ"};
    must(blasmux_device_open("cublas", -1, &device));
    must(blasmux_queue_create(device, &queue));
    for (int i = 0; i < KERNELS; i++)
        must(blasmux_kernel_create(device, &(blasmux_kernel_source){NAMES[i], .cuda = SOURCE},
                                   &kernels[i]));
}

struct argument {
    blasmux_buffer *buffer;
    int64_t number;
};

#define NUMBER(value)                                                                              \
    { NULL, value }
#define BUFFER(value)                                                                              \
    { value, 0 }
#define RUN(kernel, ...)                                                                           \
    run_kernel(kernel, (struct argument[]){__VA_ARGS__},                                           \
               sizeof((struct argument[]){__VA_ARGS__}) / sizeof(struct argument))

/* The first argument is the number of threads. */
static void run_kernel(enum kernel which, const struct argument *arguments, int count) {
    blasmux_kernel *kernel = kernels[which];
    for (int i = 0; i < count; i++)
        must(arguments[i].buffer
                 ? blasmux_kernel_set_buffer(kernel, i, arguments[i].buffer)
                 : blasmux_kernel_set_scalar(kernel, i, &arguments[i].number, sizeof(int64_t)));
    must(blasmux_kernel_run(queue, kernel, 1, &arguments[0].number, NULL, false));
    for (int i = 0; i < count; i++) /* lets go of the buffers */
        must(blasmux_kernel_set_scalar(kernel, i, &(int64_t){0}, sizeof(int64_t)));
}

static blasmux_buffer *new_buffer(int64_t count, size_t size) {
    blasmux_buffer *buffer = NULL;
    must(blasmux_buffer_create(device, (size_t)count * size, &buffer));
    return buffer;
}

static int64_t parts_of(const struct trial *trial) {
    return trial->is_complex ? 2 : 1;
}

static int64_t lda_of(const struct trial *trial) {
    return trial->transa == BLASMUX_NO_TRANS ? trial->m : trial->k;
}

static int64_t ldb_of(const struct trial *trial) {
    return trial->transb == BLASMUX_NO_TRANS ? trial->k : trial->n;
}

static int64_t output_floats(const struct trial *trial) {
    return (trial->offset + trial->m * trial->n) * parts_of(trial);
}

static blasmux_buffer *filled(const struct trial *trial, int64_t elements, int64_t rows,
                              int64_t depth, bool is_along_depth, enum data data, int seed) {
    int64_t parts = parts_of(trial);
    blasmux_buffer *buffer = new_buffer((trial->offset + elements) * parts, sizeof(float));
    RUN(FILL, NUMBER(elements * parts), BUFFER(buffer), NUMBER(trial->offset * parts), NUMBER(rows),
        NUMBER(parts), NUMBER(depth), NUMBER(is_along_depth), NUMBER(data), NUMBER(seed));
    return buffer;
}

void trial_create(struct trial *trial) {
    trial->transa = trial->transa ? trial->transa : BLASMUX_NO_TRANS;
    trial->transb = trial->transb ? trial->transb : BLASMUX_NO_TRANS;
    trial->a = filled(trial, trial->m * trial->k, lda_of(trial), trial->k,
                      trial->transa != BLASMUX_NO_TRANS, trial->left, 1);
    trial->b = filled(trial, trial->k * trial->n, ldb_of(trial), trial->k,
                      trial->transb == BLASMUX_NO_TRANS, trial->right, 2);
    trial->old_c = filled(trial, trial->m * trial->n, trial->m, trial->n, false, SIGNED, 3);
    trial->c = new_buffer(output_floats(trial), sizeof(float));
    if (trial->prepare)
        trial->prepare(trial);
}

void trial_destroy(const struct trial *trial) {
    blasmux_buffer_destroy(trial->a);
    blasmux_buffer_destroy(trial->b);
    blasmux_buffer_destroy(trial->c);
    blasmux_buffer_destroy(trial->old_c);
}

#define OPERANDS(alpha, a, b, beta, c, offset)                                                     \
    queue, BLASMUX_COLUMN_MAJOR, trial->transa, trial->transb, trial->m, trial->n, trial->k,       \
        alpha, a, offset, lda_of(trial), b, offset, ldb_of(trial), beta, c, offset, trial->m

static blasmux_status gemm(const struct trial *trial) {
    return trial->is_complex ? blasmux_cgemm(OPERANDS(trial->alpha, trial->a, trial->b, trial->beta,
                                                      trial->c, trial->offset))
                             : blasmux_sgemm(OPERANDS(trial->alpha[0], trial->a, trial->b,
                                                      trial->beta[0], trial->c, trial->offset));
}

static float *host_copy(const struct trial *trial, blasmux_buffer *buffer, int64_t elements) {
    int64_t count = elements * parts_of(trial);
    float *copy = malloc((size_t)count * sizeof *copy);
    if (!copy)
        errx(EXIT_FAILURE, "out of host memory");
    must(blasmux_download_vector(queue, sizeof *copy, count, buffer,
                                 trial->offset * parts_of(trial), 1, copy, 1, true));
    return copy;
}

static void run_from_host(const struct trial *trial) {
    float *a = host_copy(trial, trial->a, trial->m * trial->k);
    float *b = host_copy(trial, trial->b, trial->k * trial->n);
    float *c = host_copy(trial, trial->c, trial->m * trial->n);
    trial->from_host(trial, a, b, c);
    must(blasmux_upload_vector(queue, sizeof *c, trial->m * trial->n * parts_of(trial), c, 1,
                               trial->c, trial->offset * parts_of(trial), 1, true));
    free(a);
    free(b);
    free(c);
}

double trial_run(const struct trial *trial, const char *math) {
    double seconds = 0;
    must(blasmux_set("math", math));
    must(blasmux_scopy(queue, output_floats(trial), trial->old_c, 0, 1, trial->c, 0, 1));
    must(blasmux_timer_start(queue));
    if (trial->from_host && strcmp(math, "native") != 0)
        run_from_host(trial);
    else
        must((trial->routine ? trial->routine : gemm)(trial));
    must(blasmux_timer_stop(queue, &seconds));
    return seconds;
}

static blasmux_buffer *widened(const struct trial *trial, blasmux_buffer *from, int64_t elements,
                               bool takes_size) {
    int64_t parts = parts_of(trial);
    blasmux_buffer *wide = new_buffer(elements * parts, sizeof(double));
    RUN(WIDEN, NUMBER(elements * parts), BUFFER(from), NUMBER(trial->offset * parts), BUFFER(wide),
        NUMBER(takes_size));
    if (!takes_size || !trial->is_complex)
        return wide;
    blasmux_buffer *sizes = new_buffer(elements, sizeof(double));
    RUN(SIZE_OF, NUMBER(elements), BUFFER(wide), BUFFER(sizes));
    blasmux_buffer_destroy(wide);
    return sizes;
}

/* The product in double precision, of the values or of their sizes. */
static blasmux_buffer *wide_product(const struct trial *trial, bool takes_size) {
    blasmux_buffer *a = widened(trial, trial->a, trial->m * trial->k, takes_size);
    blasmux_buffer *b = widened(trial, trial->b, trial->k * trial->n, takes_size);
    blasmux_buffer *c = widened(trial, trial->old_c, trial->m * trial->n, takes_size);
    double alpha[] = {trial->alpha[0], trial->alpha[1]}, beta[] = {trial->beta[0], trial->beta[1]};
    if (takes_size)
        must(blasmux_dgemm(
            OPERANDS(hypot(alpha[0], alpha[1]), a, b, hypot(beta[0], beta[1]), c, 0)));
    else
        must(trial->is_complex ? blasmux_zgemm(OPERANDS(alpha, a, b, beta, c, 0))
                               : blasmux_dgemm(OPERANDS(alpha[0], a, b, beta[0], c, 0)));
    blasmux_buffer_destroy(a);
    blasmux_buffer_destroy(b);
    return c;
}

static blasmux_buffer *new_answer(void) {
    blasmux_buffer *answer = new_buffer(1, sizeof(double));
    must(blasmux_upload_vector(queue, sizeof(double), 1, &(double){0}, 1, answer, 0, 1, true));
    return answer;
}

static double take_answer(blasmux_buffer *answer) {
    double value = 0;
    must(blasmux_download_vector(queue, sizeof value, 1, answer, 0, 1, &value, 1, true));
    blasmux_buffer_destroy(answer);
    return value;
}

static double error_of(const struct trial *trial, const char *math, blasmux_buffer *exact,
                       blasmux_buffer *scale) {
    blasmux_buffer *worst = new_answer();
    int64_t parts = parts_of(trial);
    trial_run(trial, math);
    RUN(COMPARE, NUMBER(trial->m * trial->n * parts), BUFFER(trial->c),
        NUMBER(trial->offset * parts), BUFFER(exact), BUFFER(scale), NUMBER(parts), BUFFER(worst));
    return take_answer(worst);
}

struct errors trial_errors(const struct trial *trial) {
    blasmux_buffer *exact = wide_product(trial, false), *scale = wide_product(trial, true);
    struct errors errors = {error_of(trial, "native", exact, scale),
                            error_of(trial, "auto", exact, scale)};
    blasmux_buffer_destroy(exact);
    blasmux_buffer_destroy(scale);
    return errors;
}

bool trial_agrees(const struct trial *trial) {
    blasmux_buffer *native = new_buffer(output_floats(trial), sizeof(float)), *found = new_answer();
    trial_run(trial, "native");
    must(blasmux_scopy(queue, output_floats(trial), trial->c, 0, 1, native, 0, 1));
    trial_run(trial, "auto");
    RUN(DIFFER, NUMBER(output_floats(trial)), BUFFER(native), BUFFER(trial->c), BUFFER(found));
    blasmux_buffer_destroy(native);
    return take_answer(found) == 0;
}
