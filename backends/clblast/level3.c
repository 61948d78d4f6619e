/* Makes the rest of level 3 from CLBlast's gemm and the kernels of kernels.cl.
 *
 * CLBlast's own versions are built on its gemm kernel too, but each compiles it anew and allocates
 * at every call. Most also block until the queue is empty, which would stall the uploads; trmm
 * copies all of the buffer that lies before B; herk reads the imaginary part of the diagonal; and
 * trsm inverts blocks, which is unstable. */
#include "level3.h"

#include "gemm.h"
#include "kernels.h"

#include <sys/param.h>

static int64_t order_of_a(const blasmux_call *call) {
    return call->side == 'L' ? call->m : call->n;
}

static int diagonal_option(const blasmux_call *call) {
    return call->diag == 'U' ? UNIT_DIAGONAL : 0;
}

static int hermitian_options(const blasmux_call *call) {
    bool is_hermitian = call->routine == BLASMUX_HEMM || call->routine == BLASMUX_HERK ||
                        call->routine == BLASMUX_HER2K;
    return is_hermitian ? REAL_DIAGONAL | CONJUGATED : 0;
}

/* The view in which the call's triangle is the lower one. */
static struct view lower_view(const blasmux_call *call, blasmux_operand matrix) {
    return matrix_view(matrix, call->uplo == 'U');
}

/* Gives a square matrix at the start of the workspace, with `extra` elements free behind it. */
static blasmux_status reserve_square(struct queue *queue, const blasmux_call *call, int64_t order,
                                     int64_t extra, blasmux_operand *square) {
    size_t bytes = (order * order + extra) * blasmux_element_size(call->precision);
    blasmux_status status = reserve_scratch(queue->device, &queue->workspace, bytes);
    *square = (blasmux_operand){queue->workspace.buffer, 0, order};
    return status;
}

/* output = alpha * (A written out in `square`, on its side of B) + beta * output */
static blasmux_status multiply_expanded(struct queue *queue, const blasmux_call *call, int options,
                                        blasmux_operand square, blasmux_operand output) {
    int64_t order = order_of_a(call);
    const struct job expand = {KERNEL_EXPAND,
                               call->precision,
                               order,
                               order,
                               options,
                               .source = lower_view(call, call->a),
                               .target = lower_view(call, square)};
    blasmux_status status = run_kernel(queue, &expand);
    if (status != BLASMUX_OK)
        return status;

    blasmux_call gemm = *call;
    gemm.k = order;
    gemm.c = output;
    gemm.transa = gemm.transb = 'N';
    *(call->side == 'L' ? &gemm.transa : &gemm.transb) = (char)(call->transa ? call->transa : 'N');
    gemm.a = call->side == 'L' ? square : call->b;
    gemm.b = call->side == 'L' ? call->b : square;
    return run_gemm(queue, &gemm);
}

blasmux_status multiply_symmetric(struct queue *queue, const blasmux_call *call) {
    blasmux_operand square;
    blasmux_status status = reserve_square(queue, call, order_of_a(call), 0, &square);
    if (status != BLASMUX_OK)
        return status;
    return multiply_expanded(queue, call, MIRRORED | hermitian_options(call), square, call->c);
}

blasmux_status multiply_triangular(struct queue *queue, const blasmux_call *call) {
    int64_t order = order_of_a(call);
    blasmux_operand square;
    blasmux_status status = reserve_square(queue, call, order, call->m * call->n, &square);
    const blasmux_operand product = {square.base, order * order, call->m};
    if (status == BLASMUX_OK)
        status = multiply_expanded(queue, call, diagonal_option(call), square, product);
    const struct job copy_back = {KERNEL_MERGE,
                                  call->precision,
                                  call->m,
                                  call->n,
                                  .source = matrix_view(product, false),
                                  .target = matrix_view(call->b, false)};
    return status == BLASMUX_OK ? run_kernel(queue, &copy_back) : status;
}

/* The second product of syr2k and her2k is the mirror image of the first, so one gemm serves. */
blasmux_status update_triangle(struct queue *queue, const blasmux_call *call) {
    bool has_b = call->routine == BLASMUX_SYR2K || call->routine == BLASMUX_HER2K;
    int options = TRIANGULAR | (has_b ? MIRRORED : 0) | hermitian_options(call);
    blasmux_call gemm = *call;
    gemm.m = call->n;
    gemm.beta = (blasmux_scalar){0, 0};
    if (call->routine != BLASMUX_GEMMTR) {
        gemm.b = has_b ? call->b : call->a;
        gemm.transb = 'N';
        if (call->transa == 'N')
            gemm.transb = options & CONJUGATED ? 'C' : 'T';
    }
    blasmux_status status = reserve_square(queue, call, call->n, 0, &gemm.c);
    if (status == BLASMUX_OK)
        status = run_gemm(queue, &gemm);
    const struct job merge = {KERNEL_MERGE,
                              call->precision,
                              call->n,
                              call->n,
                              options,
                              call->beta,
                              .source = lower_view(call, gemm.c),
                              .target = lower_view(call, call->c)};
    return status == BLASMUX_OK ? run_kernel(queue, &merge) : status;
}

bool fits_scratch(void *queue, const blasmux_call *call, size_t bytes) {
    if (call->routine == BLASMUX_TRSM)
        return true;
    int64_t m = call->m, n = call->n, k = call->k, workspace = 0;
    if (call->side) {
        k = order_of_a(call);
        workspace = k * k + (call->routine == BLASMUX_TRMM ? m * n : 0);
    } else if (call->uplo) {
        m = n;
        workspace = n * n;
    }
    size_t most = largest_scratch(((struct queue *)queue)->device, bytes / 2); /* a queue has two */
    return workspace * blasmux_element_size(call->precision) <= most &&
           most_padding(queue, call->precision, m, n, k) <= most;
}

static void reverse(int64_t *offset, int64_t *step, int64_t length) {
    *offset += (length - 1) * *step;
    *step = -*step;
}

/* A solve from the right is the transpose of one from the left, and an upper triangle is a lower
 * one with its rows and columns in reverse order. */
blasmux_status solve_triangular(struct queue *queue, const blasmux_call *call) {
    bool is_right = call->side == 'R', is_transposed = (call->transa != 'N') != is_right;
    struct job job = {.kernel = KERNEL_SOLVE,
                      .precision = call->precision,
                      .rows = order_of_a(call),
                      .columns = 1,
                      .options = diagonal_option(call) | (call->transa == 'C' ? CONJUGATED : 0),
                      .scalar = {1, 0},
                      .source = matrix_view(call->a, is_transposed),
                      .target = vector_view(call->x)};
    if (call->routine == BLASMUX_TRSM) {
        job.columns = is_right ? call->m : call->n;
        job.scalar = call->alpha;
        job.target = matrix_view(call->b, is_right);
    }
    if ((call->uplo == 'U') != is_transposed) {
        reverse(&job.source.offset, &job.source.row_step, job.rows);
        reverse(&job.source.offset, &job.source.column_step, job.rows);
        reverse(&job.target.offset, &job.target.row_step, job.rows);
    }
    return run_kernel(queue, &job);
}
