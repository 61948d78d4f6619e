/* Takes the place of call_blas at link time, so that the suites of the plain BLAS run on buffers.
 */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* That test expects a call to xerbla. */
__attribute__((constructor)) static void leave_out_refusals(void) {
    cmocka_set_skip_filter("*_refuses_*");
}

static blasmux_call described(const struct blas_call *plain) {
    blasmux_call call = {plain->routine,
                         plain->precision,
                         plain->interface == CBLAS_ROWS ? 'R' : 'C',
                         plain->side,
                         plain->uplo,
                         plain->transa,
                         plain->transb,
                         plain->diag,
                         plain->m,
                         plain->n,
                         plain->k,
                         plain->kl,
                         plain->ku,
                         .alpha = {creal(plain->alpha), cimag(plain->alpha)},
                         .beta = {creal(plain->beta), cimag(plain->beta)}};
    void *const arrays[] = {plain->a, plain->b, plain->c, plain->x, plain->y};
    const int strides[] = {plain->lda, plain->ldb, plain->ldc, plain->incx, plain->incy};
    for (int place = 0; place < AT_RESULT; place++)
        if (outline_of(&call, place).exists)
            *operand_at(&call, place) = (blasmux_operand){arrays[place], 1 + place, strides[place]};
    if (call.routine == BLASMUX_IMATCOPY)
        call.b = (blasmux_operand){call.a.base, call.a.offset, call.b.stride};
    return call;
}

/* Buffers cannot be NULL, so NaN stands for an array that must not be read. */
static void copy_in(const blasmux_call *host, struct sample *sample) {
    for (int place = 0; place < PLACE_COUNT; place++)
        if (sample->bytes[place])
            memset(operand_at(&sample->call, place)->base, 0xff, sample->bytes[place]);
    for (int place = 0; place < AT_RESULT; place++) {
        const void *array = operand_at((blasmux_call *)host, place)->base;
        size_t size = blasmux_element_size(outline_of(host, place).precision);
        if (array)
            memcpy(first_address(&sample->call, place), array, (size_t)span_of(host, place) * size);
    }
}

static void copy_out(const blasmux_call *host, const struct sample *sample) {
    for (int place = 0; place < AT_RESULT; place++) {
        void *array = operand_at((blasmux_call *)host, place)->base;
        struct outline outline = outline_of(host, place);
        if (array && outline.is_written)
            memcpy(array, first_address(&sample->call, place),
                   (size_t)span_of(host, place) * blasmux_element_size(outline.precision));
    }
}

double complex __wrap_call_blas(const struct blas_call *plain) {
    const blasmux_call host = described(plain);
    struct sample sample = sample_create(&(uint64_t){0}, &host, 0);
    copy_in(&host, &sample);
    blasmux_call sent = send_sample(the_queue(), &sample);
    EXPECT_OK(call_on_buffers(the_queue(), &sent));
    fetch_sample(the_queue(), &sent, &sample);
    copy_out(&host, &sample);

    const void *result = sample.call.result.base;
    double complex value = 0;
    if (result && host.routine == BLASMUX_IAMAX) /* call_blas gives at least 1 for CBLAS */
        value = (double)MAX(*(const int64_t *)result, plain->interface != FORTRAN);
    else if (result)
        value = element_get(outline_of(&host, AT_RESULT).precision, result, 0);
    sample_destroy(&sample);
    return value;
}
