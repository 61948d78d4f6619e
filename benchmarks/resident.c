/* Drives a device plug-in directly, to time calls whose operands are already on the device. */
#include "resident.h"

#include "common.h"
#include "platform/system.h"
#include "platform/text.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

/* Columns start on multiples of this many elements, whatever the host's leading dimensions are:
 * kernels are fastest so, and an offload is free to lay its operands out that way. */
enum { ALIGNMENT = 32, RUNS = 3 };

static _Thread_local char cause[BLASMUX_TEXT_SIZE];

static blasmux_status record_failure(blasmux_status status, const char *format, ...) {
    va_list arguments;
    char text[BLASMUX_TEXT_SIZE];
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    SET_TEXT(cause, "%s", text);
    return status;
}

static void *unless_null(void *found) {
    if (!found)
        SET_TEXT(cause, "%s", dlerror());
    return found;
}

static void *open_library(const char *const *names) {
    void *library = NULL;
    for (; *names && !library; names++)
        library = unless_null(dlopen(*names, RTLD_NOW | RTLD_LOCAL));
    return library;
}

static void *find_symbol(void *library, const char *name) {
    return unless_null(dlsym(library, name));
}

static const char *file_of(const void *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fname : "";
}

static const char *last_cause(void) {
    return cause;
}

static void must(blasmux_status status) {
    if (status != BLASMUX_OK)
        errx(EXIT_FAILURE, "the device cannot be used: %s", cause);
}

void resident_open(struct resident *resident, const char *plugin_file) {
    static const blasmux_host HOST = {record_failure, open_library, find_symbol, file_of,
                                      last_cause};
    __typeof__(blasmux_backend_entry) *entry =
        dlsym(must_open(plugin_file), "blasmux_backend_entry");
    const blasmux_backend *backend = entry ? entry(&HOST) : NULL;
    if (!backend || backend->version != BLASMUX_BACKEND_VERSION || !backend->device)
        errx(EXIT_FAILURE, "%s is not a device plug-in of this version", plugin_file);
    resident->operations = backend->device;
    blasmux_device_info devices[BLASMUX_MAX_DEVICES] = {0};
    int count = 0, chosen = 0;
    must(backend->device->load(&(blasmux_library){0}, devices, &count));
    while (count-- > 0)
        if (devices[count].kind == BLASMUX_DEVICE_GPU)
            chosen = count;
    resident->info = devices[chosen];
    must(backend->device->open(chosen, &resident->device));
    if (backend->device->enter)
        must(backend->device->enter(resident->device, &(bool){false}));
    must(backend->device->create_queue(resident->device, &resident->queue));
}

/* Puts an operand on the device and points the call at it. */
static blasmux_copy place(const struct resident *resident, const struct problem *problem,
                          enum operand operand, blasmux_call *call) {
    const struct matrix *matrix = problem_matrix(problem, operand);
    size_t size = blasmux_element_size(call->precision);
    int64_t stride = (matrix->shape.rows + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    blasmux_copy copy = {.host = matrix->elements,
                         .host_pitch = matrix->shape.stride * size,
                         .pitch = stride * size,
                         .width = matrix->shape.rows * size,
                         .count = matrix->shape.columns};
    must(resident->operations->allocate(resident->device, copy.pitch * copy.count, &copy.memory));
    must(resident->operations->upload(resident->queue, &copy));
    *operand_field(call, operand) = (blasmux_operand){copy.memory, 0, stride};
    return copy;
}

static double time_compute(const struct resident *resident, const blasmux_call *call) {
    double start = seconds_now();
    must(resident->operations->compute(resident->queue, call));
    must(resident->operations->finish(resident->queue));
    return seconds_now() - start;
}

static double measure(const struct resident *resident, struct problem *problem) {
    const blasmux_device_operations *operations = resident->operations;
    blasmux_call call = problem->item.call;
    blasmux_copy copies[OPERAND_COUNT] = {0};
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (case_operand_bytes(&problem->item, operand) > 0)
            copies[operand] = place(resident, problem, operand, &call);
    if (problem->item.b_is_a)
        call.b = call.a;
    must(operations->finish(resident->queue));
    time_compute(resident, &call);
    must(operations->download(resident->queue, &copies[output_of(&call)]));
    must(operations->finish(resident->queue));
    must_verify(problem, resident->info.name);
    double seconds = INFINITY;
    for (int run = 0; run < RUNS; run++)
        seconds = fmin(seconds, time_compute(resident, &call));
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (copies[operand].memory)
            operations->release(resident->device, copies[operand].memory);
    return seconds;
}

double resident_seconds(const struct resident *resident, const struct workload_case *item,
                        struct problem *problem) {
    /* No plug-in has gemmtr, which is half of a gemm. */
    struct workload_case measured = *item;
    blasmux_call *call = &measured.call;
    if (call->routine == BLASMUX_GEMMTR) {
        call->routine = BLASMUX_GEMM;
        call->uplo = 0;
        call->m = call->n;
    }
    int64_t largest_solve = resident->operations->largest_solve;
    if (!resident->operations->supports(resident->device, call) ||
        (call->routine == BLASMUX_TRSM && largest_solve && depth_of(call) > largest_solve))
        return NAN;
    problem_prepare(problem, &measured);
    return measure(resident, problem) * case_flops(item) / case_flops(&measured);
}
