/* Checks a device before it is trusted. The operands are small whole numbers, so that every product
 * is exact, and a large result is checked cheaply by comparing C x with A (B x) on the CPU. */
#include "call/sample.h"
#include "cpu/cpu.h"
#include "offload/offload.h"
#include "platform/system.h"
#include "platform/text.h"
#include "probe/probe.h"

/* Libraries switch kernels with size. A larger size is tried only if it should take no longer than
 * this, so that a slow device is not held up. */
static const int64_t SIZES[] = {67, 301, 1201};
enum { LARGEST = 1201 + 2 };
#define AFFORDABLE_SECONDS 0.05

static void multiply(const blasmux_call *gemm, enum operand matrix, blasmux_scalar *x,
                     blasmux_scalar *y) {
    struct shape shape = shape_of(gemm, matrix);
    cpu_run(&(blasmux_call){.routine = BLASMUX_GEMV,
                            .precision = gemm->precision,
                            .transa = 'N',
                            .m = shape.rows,
                            .n = shape.columns,
                            .alpha = ONE,
                            .a = operand_of(gemm, matrix),
                            .x = {x, 0, 1},
                            .y = {y, 0, 1}});
}

static bool is_right(const blasmux_call *gemm) {
    static blasmux_scalar x[LARGEST], bx[LARGEST], abx[LARGEST], cx[LARGEST];
    blasmux_precision precision = gemm->precision;
    size_t size = blasmux_element_size(precision);
    for (size_t i = 0; i < LARGEST; i++)
        store_scalar(precision, (char *)x + i * size, (blasmux_scalar){i * i % 7 < 2 ? 1 : -1, 0});
    multiply(gemm, OPERAND_B, x, bx);
    multiply(gemm, OPERAND_A, bx, abx);
    multiply(gemm, OPERAND_C, x, cx);
    for (size_t i = 0; i < (size_t)gemm->m; i++) {
        blasmux_scalar wanted = load_scalar(precision, (char *)abx + i * size);
        blasmux_scalar found = load_scalar(precision, (char *)cx + i * size);
        if (wanted.re != found.re || wanted.im != found.im)
            return false;
    }
    return true;
}

static blasmux_status timed(struct device *device, const blasmux_call *gemm, double *seconds) {
    double start = seconds_now();
    blasmux_status status = offload(device, gemm, true);
    *seconds = seconds_now() - start;
    return status;
}

blasmux_status check_device(struct device *device, struct device_record *record,
                            double *first_call_seconds) {
    blasmux_status status = BLASMUX_OK;
    for (blasmux_precision precision = 0; (int)precision < PRECISION_COUNT; precision++) {
        double next_seconds = 0;
        for (size_t i = 0; i < COUNT_OF(SIZES) && next_seconds < AFFORDABLE_SECONDS; i++) {
            int64_t n = SIZES[i];
            blasmux_call gemm = on_scratch(sample_call(BLASMUX_GEMM, precision, n + 2, n, n + 1));
            if (!offload_supports(device, &gemm))
                break;
            announce("checking %s on %s", name_of(&gemm), device->info.name);
            double seconds = 0;
            if ((status = timed(device, &gemm, &seconds)) != BLASMUX_OK)
                return status;
            if (!is_right(&gemm)) {
                SET_TEXT(record->problem, "gives wrong results for %s", name_of(&gemm));
                return BLASMUX_OK;
            }
            if (*first_call_seconds == 0)
                *first_call_seconds = seconds;
            /* A CPU device compiles for ten seconds or more in each precision. One product shows
             * that its compiler works. */
            if (device->info.kind == BLASMUX_DEVICE_CPU)
                return BLASMUX_OK;
            /* The first run may have included a compilation. The link's share grows as the square.
             */
            if (i + 1 < COUNT_OF(SIZES) && (status = timed(device, &gemm, &seconds)) != BLASMUX_OK)
                return status;
            next_seconds = seconds * 16;
        }
    }
    return status;
}
