/* Draws, solves and compares samples. */
#include "sample.h"

#include "support/random.h"

#include <blasmux/cblas.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A solution may double with each row, and must stay exact in a float. */
enum { LARGEST_SOLVE = 12 };

static bool is_solve(const blasmux_call *call) {
    return call->routine == BLASMUX_TRSM ||
           (call->routine >= BLASMUX_TRSV && call->routine <= BLASMUX_TPSV);
}

static double draw_whole(uint64_t *seed) {
    int number = random_between(seed, -3, 2);
    return number + (number >= 0);
}

static blasmux_scalar draw_scalar(uint64_t *seed, const blasmux_call *call, char letter) {
    blasmux_scalar scalar = {0};
    if (takes(call, letter) || takes(call, (char)(letter - 'a' + 'A')))
        scalar.re = draw_whole(seed);
    if (takes(call, letter) && blasmux_is_complex(call->precision))
        scalar.im = random_between(seed, -1, 1);
    return scalar;
}

static char draw_option(uint64_t *seed, const blasmux_call *call, char letter, const char *values) {
    return (char)(takes(call, letter) ? random_letter(seed, values) : 0);
}

static const char *transposes_of(const blasmux_call *call) {
    switch (call->routine) {
    case BLASMUX_HERK:
    case BLASMUX_HER2K: return "NC";
    case BLASMUX_SYRK:
    case BLASMUX_SYR2K: return "NT";
    case BLASMUX_OMATCOPY:
    case BLASMUX_IMATCOPY: return "NTCR";
    default: return "NNTC";
    }
}

blasmux_call draw_call(uint64_t *seed, const blasmux_call *variant, int least, int largest) {
    blasmux_call call = {variant->routine, variant->precision, .layout = variant->layout};
    call.side = draw_option(seed, &call, 'S', "LR");
    call.uplo = draw_option(seed, &call, 'U', "UL");
    call.transa = draw_option(seed, &call, 'A', transposes_of(&call));
    call.transb = draw_option(seed, &call, 'B', "NNTC");
    call.diag = draw_option(seed, &call, 'D', "NU");
    largest = is_solve(&call) ? MIN(largest, LARGEST_SOLVE) : largest;
    int64_t *const sizes[] = {&call.m, &call.n, &call.k, &call.kl, &call.ku};
    for (int i = 0; i < 5; i++)
        if (takes(&call, "mnkll"[i]))
            *sizes[i] = random_between(seed, MIN(least, largest), largest);
    if (call.routine == BLASMUX_GEMM_BATCH_STRIDED)
        call.batch.count = random_between(seed, MIN(least, 5), 5);
    call.alpha = draw_scalar(seed, &call, 'p');
    if (random_between(seed, 0, 3) > 0)
        call.beta = draw_scalar(seed, &call, 'q');
    draw_spacing(seed, &call);
    return call;
}

/* Shared by all products, one after another, with a gap, or side by side. */
static void space_products(uint64_t *seed, blasmux_call *call, int place) {
    struct outline outline = outline_of(call, place);
    int64_t *stride = &operand_at(call, place)->stride, *step = step_at(call, place);
    switch (random_between(seed, outline.is_written, 4)) {
    case 0: *step = 0; break;
    case 1:
    case 2: *step = *stride * outline.runs; break;
    case 3: *step = *stride * outline.runs + 3; break;
    default: *step = *stride, *stride *= MAX(call->batch.count, 1);
    }
}

void draw_spacing(uint64_t *seed, blasmux_call *call) {
    for (int place = 0; place < PLACE_COUNT; place++) {
        struct outline outline = outline_of(call, place);
        blasmux_operand *operand = operand_at(call, place);
        if (!outline.exists)
            continue;
        operand->offset = random_between(seed, 0, 5);
        if (outline.has_stride)
            operand->stride = MAX(outline.run, 1) + (random_letter(seed, "0013") - '0');
        if (call->routine == BLASMUX_GEMM_BATCH_STRIDED)
            space_products(seed, call, place);
    }
    if (call->routine == BLASMUX_IMATCOPY)
        call->b.offset = call->a.offset;
}

void draw_odd_increments(uint64_t *seed, blasmux_call *call) {
    for (int place = AT_X; place <= AT_Y; place++)
        operand_at(call, place)->stride *=
            random_letter(seed, call->routine < BLASMUX_GEMV ? "0012" : "002") - '1';
}

void *first_address(const blasmux_call *call, int place) {
    const blasmux_operand *operand = operand_at((blasmux_call *)call, place);
    size_t size = blasmux_element_size(outline_of(call, place).precision);
    return operand->base ? (char *)operand->base + (size_t)operand->offset * size : NULL;
}

static struct sample with_arrays(struct sample sample) {
    for (int place = 0; place < PLACE_COUNT; place++) {
        /* OpenBLAS reads a little past some vectors. */
        enum { SLACK = 64 };
        bool is_own = outline_of(&sample.call, place).exists &&
                      !(sample.call.routine == BLASMUX_IMATCOPY && place == AT_B);
        operand_at(&sample.call, place)->base = is_own ? malloc(sample.bytes[place] + SLACK) : NULL;
    }
    if (sample.call.routine == BLASMUX_IMATCOPY)
        sample.call.b.base = sample.call.a.base;
    return sample;
}

static void fill(uint64_t *seed, struct sample *sample, int place) {
    blasmux_precision precision = outline_of(&sample->call, place).precision;
    bool holds_units = is_solve(&sample->call) && place == AT_A;
    const double complex units[] = {1, -1, I, -I};
    void *array = operand_at(&sample->call, place)->base;
    for (size_t i = 0; i < sample->bytes[place] / blasmux_element_size(precision); i++) {
        double re = draw_whole(seed);
        element_set(precision, array, (int64_t)i,
                    holds_units ? units[random_between(seed, 0, precision >= BLASMUX_C ? 3 : 1)]
                                : complex_of(re, draw_whole(seed)));
    }
}

struct sample sample_create(uint64_t *seed, const blasmux_call *call, int spare) {
    struct sample sample = {.call = *call};
    for (int place = 0; place < PLACE_COUNT; place++) {
        struct outline outline = outline_of(call, place);
        int64_t count = operand_at(&sample.call, place)->offset + span_of(call, place) + spare;
        size_t *bytes = &sample.bytes[call->routine == BLASMUX_IMATCOPY ? AT_A : place];
        if (outline.exists)
            *bytes = MAX(*bytes, (size_t)count * blasmux_element_size(outline.precision));
    }
    sample = with_arrays(sample);
    for (int place = 0; place < PLACE_COUNT; place++)
        fill(seed, &sample, place);
    if (call->routine == BLASMUX_ROTM && call->n > 0) /* the flag says which entries count */
        element_set(call->precision, sample.call.a.base, call->a.offset,
                    random_between(seed, -2, 1));
    return sample;
}

struct sample sample_copy(const struct sample *sample) {
    struct sample copy = with_arrays(*sample);
    blasmux_call from = sample->call;
    for (int place = 0; place < PLACE_COUNT; place++)
        if (sample->bytes[place])
            memcpy(operand_at(&copy.call, place)->base, operand_at(&from, place)->base,
                   sample->bytes[place]);
    return copy;
}

void sample_destroy(struct sample *sample) {
    for (int place = 0; place < PLACE_COUNT; place++)
        if (place != AT_B || sample->call.routine != BLASMUX_IMATCOPY)
            free(operand_at(&sample->call, place)->base);
}

/* ---- The expected values --------------------------------------------------------------------- */

static struct blas_call plain_call(const blasmux_call *call) {
    return (struct blas_call){
        .routine = call->routine,
        .precision = call->precision,
        .interface = call->layout == 'R'            ? CBLAS_ROWS
                     : call->routine < BLASMUX_GEMV ? FORTRAN
                                                    : CBLAS_COLUMNS,
        .side = call->side,
        .uplo = call->uplo,
        .diag = call->diag,
        .transa = call->transa,
        .transb = call->transb,
        .m = (int)call->m,
        .n = (int)call->n,
        .k = (int)call->k,
        .kl = (int)call->kl,
        .ku = (int)call->ku,
        .alpha = complex_of(call->alpha.re, call->alpha.im),
        .beta = complex_of(call->beta.re, call->beta.im),
        .a = first_address(call, AT_A),
        .lda = (int)call->a.stride,
        .b = first_address(call, AT_B),
        .ldb = (int)call->b.stride,
        .c = first_address(call, AT_C),
        .ldc = (int)call->c.stride,
        .x = first_address(call, AT_X),
        .incx = (int)call->x.stride,
        .y = first_address(call, AT_Y),
        .incy = (int)call->y.stride,
    };
}

static void rotate(const struct blas_call *call) {
    double c = creal(call->alpha), s = creal(call->beta);
#define VECTORS call->n, call->x, call->incx, call->y, call->incy
    switch (call->precision) {
    case BLASMUX_S: cblas_srot(VECTORS, (float)c, (float)s); break;
    case BLASMUX_D: cblas_drot(VECTORS, c, s); break;
    case BLASMUX_C: cblas_csrot(VECTORS, (float)c, (float)s); break;
    default: cblas_zdrot(VECTORS, c, s);
    }
}

static double complex value_of(const struct blas_call *call) {
    bool is_double = blasmux_is_double(call->precision);
    double alpha = creal(call->alpha);
    switch (call->routine) {
    case BLASMUX_ROT: rotate(call); return 0;
    case BLASMUX_ROTM:
        is_double ? cblas_drotm(VECTORS, call->a) : cblas_srotm(VECTORS, call->a);
        return 0;
    case BLASMUX_ROTMG:
        is_double ? cblas_drotmg(call->a, call->b, call->x, alpha, call->c)
                  : cblas_srotmg(call->a, call->b, call->x, (float)alpha, call->c);
        return 0;
    case BLASMUX_DSDOT: return cblas_dsdot(VECTORS);
    case BLASMUX_SDSDOT:
        return cblas_sdsdot(call->n, (float)alpha, call->x, call->incx, call->y, call->incy);
    case BLASMUX_CABS1: return is_double ? cblas_dcabs1(call->x) : cblas_scabs1(call->x);
    default: return call_blas(call);
    }
}

static void solve(blasmux_call call) {
    if (call.routine == BLASMUX_GEMM_BATCH_STRIDED) {
        call.routine = BLASMUX_GEMM;
        for (int64_t i = 0; i < call.batch.count; i++) {
            solve(call);
            for (int place = AT_A; place <= AT_C; place++)
                operand_at(&call, place)->offset += *step_at(&call, place);
        }
        return;
    }
    struct blas_call plain = plain_call(&call);
    double complex value = value_of(&plain);
    struct outline result = outline_of(&call, AT_RESULT);
    if (call.routine == BLASMUX_IAMAX)
        *(int64_t *)first_address(&call, AT_RESULT) = (int64_t)creal(value);
    else if (result.exists)
        element_set(result.precision, call.result.base, call.result.offset, value);
}

struct sample sample_solved(const struct sample *sample) {
    struct sample solved = sample_copy(sample);
    blasmux_set_thread_backend("openblas");
    solve(solved.call);
    blasmux_set_thread_backend(NULL);
    return solved;
}

bool samples_agree(const struct sample *got, const struct sample *expected) {
    blasmux_call calls[] = {got->call, expected->call};
    for (int place = 0; place < PLACE_COUNT; place++) {
        const void *ours = operand_at(&calls[0], place)->base;
        const void *theirs = operand_at(&calls[1], place)->base;
        if (!got->bytes[place] || memcmp(ours, theirs, got->bytes[place]) == 0)
            continue;
        blasmux_precision precision = outline_of(&got->call, place).precision;
        for (int i = 0; i < (int)(got->bytes[place] / blasmux_element_size(precision)); i++) {
            double complex value = element_get(precision, ours, i);
            double complex wanted = element_get(precision, theirs, i);
            if (cabs(value - wanted) <= 8 * unit_roundoff(precision) * cabs(wanted))
                continue;
            print_call(&got->call);
            fprintf(stderr, "element %d of %s is (%g,%g), not (%g,%g)\n", i,
                    outline_of(&got->call, place).name, creal(value), cimag(value), creal(wanted),
                    cimag(wanted));
            return false;
        }
    }
    return true;
}
