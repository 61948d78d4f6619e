/* The device interface on CUDA, against cuBLAS and cudaMemcpy called directly. */
#include "common.h"
#include "host_batch.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define TARGET_EXTRA_SECONDS 2e-6
#define TARGET_THROUGHPUT 0.97
enum { TARGET_COPY_SPEED = 4, TARGET_BATCH_SPEED = 20 };

enum { BATCH_ORDER = 64, BATCH_COUNT = 10000 };
enum { LARGEST_ORDER = 8192, LARGEST_BYTES = sizeof(double) * LARGEST_ORDER * LARGEST_ORDER };

static const char HELP[] =
    "Measure the device interface on the cublas back end: calls and throughput against cuBLAS, "
    "copies against cudaMemcpy, a batch against a loop, and a batch in host memory against "
    "OpenBLAS on every core. Each time is a median, and each way's result is checked.";

/* Both sides use the same device memory. */
static blasmux_queue *queue;
static blasmux_buffer *a, *b, *c;
static cublasHandle_t handle;
static cudaStream_t stream;

static void must(blasmux_status status) {
    if (status != BLASMUX_OK)
        errx(EXIT_FAILURE, "%s", blasmux_error_message());
}

static void must_cuda(cudaError_t error) {
    if (error != cudaSuccess)
        errx(EXIT_FAILURE, "CUDA: %s", cudaGetErrorString(error));
}

static void must_cublas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        errx(EXIT_FAILURE, "cuBLAS: %s", cublasGetStatusString(status));
}

static void open_device(void) {
    blasmux_device *device = NULL;
    blasmux_device_entry entry;
    must(blasmux_device_open("cublas", -1, &device));
    must(blasmux_device_describe(device, &entry));
    must(blasmux_queue_create(device, &queue));
    must(blasmux_buffer_create(device, LARGEST_BYTES, &a));
    must(blasmux_buffer_create(device, LARGEST_BYTES, &b));
    must(blasmux_buffer_create(device, LARGEST_BYTES, &c));
    must_cuda(cudaSetDevice(entry.index));
    must_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    must_cublas(cublasCreate(&handle));
    must_cublas(cublasSetStream(handle, stream));
    printf("On %s\n", entry.info.name);
}

/* ---- Copies ---------------------------------------------------------------------------------- */

static void upload(const void *values, size_t bytes, blasmux_buffer *buffer) {
    must(blasmux_upload_vector(queue, 1, (int64_t)bytes, values, 1, buffer, 0, 1, true));
}

static void upload_by_blasmux(const struct products *products) {
    upload(products->a, bytes_of_operand(products), c);
}

static void upload_by_cuda(const struct products *products) {
    must_cuda(cudaMemcpy(blasmux_buffer_native(c), products->a, bytes_of_operand(products),
                         cudaMemcpyHostToDevice));
    must_cuda(cudaDeviceSynchronize());
}

static void download_by_blasmux(const struct products *products) {
    must(blasmux_download_vector(queue, 1, (int64_t)bytes_of_operand(products), c, 0, 1,
                                 products->c, 1, true));
}

static void download_by_cuda(const struct products *products) {
    must_cuda(cudaMemcpy(products->c, blasmux_buffer_native(c), bytes_of_operand(products),
                         cudaMemcpyDeviceToHost));
}

static void spoil_on_device(const struct products *products) {
    must_cuda(cudaMemset(blasmux_buffer_native(c), UCHAR_MAX, bytes_of_operand(products)));
    must_cuda(cudaDeviceSynchronize());
}

static bool is_downloaded(const struct products *products) {
    return memcmp(products->c, products->a, bytes_of_operand(products)) == 0;
}

static bool is_uploaded(const struct products *products) {
    download_by_cuda(products);
    return is_downloaded(products);
}

static void report_copy(const char *name, const struct products *products, struct referee referee,
                        struct way *ways) {
    race(products, &referee, ways);
    double gigabytes = 1e-9 * (double)bytes_of_operand(products),
           speed = ways[1].seconds / ways[0].seconds;
    printf("  %-8s %5.1f GB/s, cudaMemcpy %5.1f GB/s: %.2f times as fast; target %d: %s\n", name,
           gigabytes / ways[0].seconds, gigabytes / ways[1].seconds, speed, TARGET_COPY_SPEED,
           verdict(speed >= TARGET_COPY_SPEED));
}

static void report_copies(const struct products *products) {
    report_copy("upload", products, (struct referee){spoil_on_device, is_uploaded},
                (struct way[]){{.run = upload_by_blasmux}, {.run = upload_by_cuda}, {0}});
    report_copy("download", products, (struct referee){HOST_REFEREE.spoil, is_downloaded},
                (struct way[]){{.run = download_by_blasmux}, {.run = download_by_cuda}, {0}});
}

/* ---- Products -------------------------------------------------------------------------------- */

#define OUR_SQUARE queue, BLASMUX_COLUMN_MAJOR, BLASMUX_NO_TRANS, BLASMUX_NO_TRANS, n, n, n, 1
#define THEIR_SQUARE handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n

static void loop_by_blasmux(const struct products *products) {
    int64_t n = products->order;
    for (int64_t at = 0; at < products->count * n * n; at += n * n)
        must(products->is_double ? blasmux_dgemm(OUR_SQUARE, a, at, n, b, at, n, 0, c, at, n)
                                 : blasmux_sgemm(OUR_SQUARE, a, at, n, b, at, n, 0, c, at, n));
    must(blasmux_queue_finish(queue));
}

static void batch_by_blasmux(const struct products *products) {
    int64_t n = products->order, step = n * n, count = products->count;
    must(products->is_double ? blasmux_dgemm_batch_strided(OUR_SQUARE, a, 0, n, step, b, 0, n, step,
                                                           0, c, 0, n, step, count)
                             : blasmux_sgemm_batch_strided(OUR_SQUARE, a, 0, n, step, b, 0, n, step,
                                                           0, c, 0, n, step, count));
    must(blasmux_queue_finish(queue));
}

static void loop_by_cublas(const struct products *products) {
    int n = products->order;
    char *const starts[] = {blasmux_buffer_native(a), blasmux_buffer_native(b),
                            blasmux_buffer_native(c)};
    for (size_t at = 0; at < bytes_of_operand(products); at += size_of_element(products) * n * n) {
        void *left = starts[0] + at, *right = starts[1] + at, *result = starts[2] + at;
        must_cublas(products->is_double ? cublasDgemm(THEIR_SQUARE, &(double){1}, left, n, right, n,
                                                      &(double){0}, result, n)
                                        : cublasSgemm(THEIR_SQUARE, &(float){1}, left, n, right, n,
                                                      &(float){0}, result, n));
    }
    must_cuda(cudaStreamSynchronize(stream));
}

static bool is_right_on_device(const struct products *products) {
    download_by_cuda(products);
    return HOST_REFEREE.is_right(products);
}

/* Gives the two times, and starts the line of the report. */
static void race_on_device(const struct products *products, void (*first)(const struct products *),
                           void (*second)(const struct products *), double seconds[2]) {
    upload(products->a, bytes_of_operand(products), a);
    upload(products->b, bytes_of_operand(products), b);
    struct way ways[] = {{.run = first}, {.run = second}, {0}};
    race(products, &(struct referee){spoil_on_device, is_right_on_device}, ways);
    if (ways[0].last_call.reason != BLASMUX_REASON_RESIDENT)
        errx(EXIT_FAILURE, "a call left the device: %s", ways[0].last_call.reason_text);
    seconds[0] = ways[0].seconds;
    seconds[1] = ways[1].seconds;
    print_products(products);
}

static void report_calls(const struct products *products) {
    double seconds[2];
    race_on_device(products, loop_by_blasmux, loop_by_cublas, seconds);
    double ours = seconds[0] / products->count, theirs = seconds[1] / products->count;
    printf(" %5.2f us, cuBLAS %5.2f us: %+.2f us; target %.0f: %s\n", 1e6 * ours, 1e6 * theirs,
           1e6 * (ours - theirs), 1e6 * TARGET_EXTRA_SECONDS,
           verdict(ours - theirs <= TARGET_EXTRA_SECONDS));
}

static void report_throughput(const struct products *products) {
    double seconds[2], n = products->order, teraflops = 2e-12 * n * n * n * products->count;
    race_on_device(products, loop_by_blasmux, loop_by_cublas, seconds);
    double share = seconds[1] / seconds[0];
    printf(" %5.1f TFLOP/s, cuBLAS %5.1f: %.1f%%; target %.0f%%: %s\n", teraflops / seconds[0],
           teraflops / seconds[1], 100 * share, 100 * TARGET_THROUGHPUT,
           verdict(share >= TARGET_THROUGHPUT));
}

static void report_batch(const struct products *products) {
    double seconds[2];
    race_on_device(products, batch_by_blasmux, loop_by_blasmux, seconds);
    double speed = seconds[1] / seconds[0];
    printf(" %.3f ms, loop %.1f ms: %.0f times as fast; target %d: %s\n", 1e3 * seconds[0],
           1e3 * seconds[1], speed, TARGET_BATCH_SPEED, verdict(speed >= TARGET_BATCH_SPEED));
}

static const struct section {
    const char *title;
    void (*report)(const struct products *products);
    int order, count;
    bool has_double;
} SECTIONS[] = {
    {"Time for each call", report_calls, 16, 10000, true},
    {"Throughput", report_throughput, 2048, 16, true},
    {NULL, report_throughput, LARGEST_ORDER, 1, true},
    {"Copies of 256 MiB, from and to malloc'd memory", report_copies, LARGEST_ORDER, 1, false},
    {"A resident batch", report_batch, BATCH_ORDER, BATCH_COUNT, true},
    {"The same batch in host memory", report_host_batch, BATCH_ORDER, BATCH_COUNT, true},
};

int main(int count, char **arguments) {
    parse_arguments(&(struct argp){.doc = HELP}, count, arguments, NULL);
    setlinebuf(stdout);
    open_device();
    for (size_t i = 0; i < sizeof SECTIONS / sizeof *SECTIONS; i++) {
        const struct section *section = &SECTIONS[i];
        if (section->title)
            printf("%s\n", section->title);
        for (int is_double = 0; is_double <= section->has_double; is_double++) {
            struct products products = products_create(is_double, section->order, section->count);
            section->report(&products);
            products_free(&products);
        }
    }
    return EXIT_SUCCESS;
}
