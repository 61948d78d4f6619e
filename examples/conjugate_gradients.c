/* Solves A x = b by conjugate gradients, with the matrix, the vectors and even the step lengths on
 * the best device. BLASMUX_BACKEND=openblas, clblast or cublas picks another.
 *
 *     cc conjugate_gradients.c -lblasmux -lm */
#include <blasmux.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 500, MOST_STEPS = 200 };
static const double TOLERANCE = 1e-5;

/* ---- A kernel of our own: out = u + sign * (top / bottom) * v, in three languages ------------ */

static const char OPENCL[] =
    "kernel void add_scaled(int n, global float *out, global const float *u, float sign,\n"
    "                       global const float *top, global const float *bottom,\n"
    "                       global const float *v) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n)\n"
    "        out[i] = u[i] + sign * (*top / *bottom) * v[i];\n"
    "}\n";

static const char CUDA[] =
    "__global__ void add_scaled(int n, float *out, const float *u, float sign,\n"
    "                           const float *top, const float *bottom, const float *v) {\n"
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (i < n)\n"
    "        out[i] = u[i] + sign * (*top / *bottom) * v[i];\n"
    "}\n";

static void add_scaled_on_cpu(const int64_t size[3], void *const *arguments) {
    float *out = arguments[1];
    const float *u = arguments[2], *sign = arguments[3], *top = arguments[4];
    const float *bottom = arguments[5], *v = arguments[6];
    for (int64_t i = 0; i < size[0]; i++)
        out[i] = u[i] + *sign * (*top / *bottom) * v[i];
}

/* ---- The solver ------------------------------------------------------------------------------ */

static blasmux_queue *queue;
static blasmux_kernel *kernel;

static void check(blasmux_status status) {
    if (status != BLASMUX_OK) {
        fprintf(stderr, "conjugate_gradients: %s\n", blasmux_error_message());
        exit(EXIT_FAILURE);
    }
}

static blasmux_buffer *upload(const float *values, int count) {
    blasmux_buffer *buffer = NULL;
    check(blasmux_buffer_create(blasmux_queue_device(queue), count * sizeof *values, &buffer));
    check(blasmux_upload_vector(queue, sizeof *values, count, values, 1, buffer, 0, 1, true));
    return buffer;
}

static void add_scaled(blasmux_buffer *out, blasmux_buffer *u, float sign, blasmux_buffer *top,
                       blasmux_buffer *bottom, blasmux_buffer *v) {
    check(blasmux_kernel_set_scalar(kernel, 0, &(int){N}, sizeof(int)));
    check(blasmux_kernel_set_buffer(kernel, 1, out));
    check(blasmux_kernel_set_buffer(kernel, 2, u));
    check(blasmux_kernel_set_scalar(kernel, 3, &sign, sizeof sign));
    check(blasmux_kernel_set_buffer(kernel, 4, top));
    check(blasmux_kernel_set_buffer(kernel, 5, bottom));
    check(blasmux_kernel_set_buffer(kernel, 6, v));
    check(blasmux_kernel_run(queue, kernel, 1, &(int64_t){N}, NULL, false));
}

/* The only wait in a step: all else is queued. */
static float fetch(const blasmux_buffer *scalar) {
    float value = 0;
    check(blasmux_download_vector(queue, sizeof value, 1, scalar, 0, 1, &value, 1, true));
    return value;
}

/* Returns the number of steps. */
static int solve(const float *matrix, const float *b, float *solution) {
    static const float ZEROS[N];
    blasmux_buffer *a = upload(matrix, N * N), *x = upload(ZEROS, N), *r = upload(b, N);
    blasmux_buffer *p = upload(b, N), *ap = upload(ZEROS, N), *p_ap = upload(ZEROS, 1);
    blasmux_buffer *r_r[] = {upload(ZEROS, 1), upload(ZEROS, 1)}; /* of even and odd steps */

    check(blasmux_sdot(queue, N, r, 0, 1, r, 0, 1, r_r[0], 0));
    const double goal = TOLERANCE * TOLERANCE * fetch(r_r[0]);
    int step = 0;
    for (; step < MOST_STEPS && fetch(r_r[step % 2]) > goal; step++) {
        blasmux_buffer *before = r_r[step % 2], *after = r_r[(step + 1) % 2];
        check(blasmux_sgemv(queue, BLASMUX_COLUMN_MAJOR, BLASMUX_NO_TRANS, N, N, 1, a, 0, N, p, 0,
                            1, 0, ap, 0, 1));
        check(blasmux_sdot(queue, N, p, 0, 1, ap, 0, 1, p_ap, 0));
        add_scaled(x, x, +1, before, p_ap, p);
        add_scaled(r, r, -1, before, p_ap, ap);
        check(blasmux_sdot(queue, N, r, 0, 1, r, 0, 1, after, 0));
        add_scaled(p, r, +1, after, before, p);
    }
    check(blasmux_download_vector(queue, sizeof *solution, N, x, 0, 1, solution, 1, true));

    blasmux_buffer *buffers[] = {a, x, r, p, ap, p_ap, r_r[0], r_r[1], NULL};
    for (int i = 0; buffers[i]; i++)
        blasmux_buffer_destroy(buffers[i]);
    return step;
}

/* |b - A x| / |b|, without the library. */
static double residual(const float *a, const float *b, const float *x) {
    double error = 0, size = 0;
    for (int i = 0; i < N; i++) {
        double rest = b[i];
        for (int j = 0; j < N; j++)
            rest -= (double)a[i + j * N] * x[j];
        error = hypot(error, rest);
        size = hypot(size, b[i]);
    }
    return error / size;
}

int main(void) {
    static float a[N * N], b[N], x[N];
    for (int i = 0; i < N; i++) {
        b[i] = (float)(i % 7) - 2;
        for (int j = 0; j < N; j++) /* symmetric and positive definite */
            a[i + j * N] = 1 / (float)(1 + abs(i - j));
    }

    blasmux_device *device = NULL;
    blasmux_device_entry entry;
    const blasmux_kernel_source source = {"add_scaled", .opencl = OPENCL, .cuda = CUDA,
                                          .cpu = add_scaled_on_cpu};
    check(blasmux_device_best(&device));
    check(blasmux_device_describe(device, &entry));
    check(blasmux_queue_create(device, &queue));
    check(blasmux_kernel_create(device, &source, &kernel));
    int steps = solve(a, b, x);
    blasmux_kernel_destroy(kernel);
    blasmux_queue_destroy(queue);

    double error = residual(a, b, x);
    bool is_solved = error < 2 * TOLERANCE; /* the solver's own residual drifts by rounding */
    printf("%s on %s (%s) in %d steps, with a residual of %.1e\n", is_solved ? "Solved" : "FAILED",
           entry.backend, entry.info.name, steps, error);
    return is_solved ? EXIT_SUCCESS : EXIT_FAILURE;
}
