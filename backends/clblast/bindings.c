/* Binds levels 1 and 2 to CLBlast, one line for each routine.
 *
 * CLBlast has no rot, rotg, rotm, rotmg, axpby, dsdot, tbsv or tpsv. Its nrm2 overflows and
 * underflows, and its iamax need not give the first of equal elements, so those are left out too.
 */
#include "bindings.h"

#include "kernels.h"

#include <sys/param.h>

#define X STRIDED(call->x)
#define Y STRIDED(call->y)
#define A STRIDED(call->a)
#define PACKED call->a.base, call->a.offset
#define RESULT call->result.base, call->result.offset
#define ALPHA(P) scalar_##P(call->alpha)
#define BETA(P) scalar_##P(call->beta)
#define UPLO                                                                                       \
    CLBlastLayoutColMajor, (call->uplo == 'U' ? CLBlastTriangleUpper : CLBlastTriangleLower)
#define GENERAL CLBlastLayoutColMajor, transpose_of(call->transa), call->m, call->n
#define OUTER CLBlastLayoutColMajor, call->m, call->n
#define SYMMETRIC UPLO, call->n
#define TRIANGLE                                                                                   \
    UPLO, transpose_of(call->transa),                                                              \
        (call->diag == 'U' ? CLBlastDiagonalUnit : CLBlastDiagonalNonUnit), call->n

/* What `has_binding` and `run_binding` need to know of a routine. */
enum trait {
    NO_X = 1 << 0,
    NO_Y = 1 << 1,
    IN_PLACE = 1 << 2, /* x is multiplied by a triangle */
    SCALES_Y = 1 << 3,
    BAND = 1 << 4,
    PACK = 1 << 5
};

/* P is the precision's letter, and R that of its real part. */
#define ANY_ROUTINES(BIND, P)                                                                      \
    BIND(P, swap, SWAP, 0, call->n, X, Y)                                                          \
    BIND(P, scal, SCAL, NO_Y, call->n, ALPHA(P), X)                                                \
    BIND(P, copy, COPY, 0, call->n, X, Y)                                                          \
    BIND(P, axpy, AXPY, 0, call->n, ALPHA(P), X, Y)                                                \
    BIND(P, gemv, GEMV, SCALES_Y, GENERAL, ALPHA(P), A, X, BETA(P), Y)                             \
    BIND(P, gbmv, GBMV, SCALES_Y | BAND, GENERAL, call->kl, call->ku, ALPHA(P), A, X, BETA(P), Y)  \
    BIND(P, trmv, TRMV, IN_PLACE, TRIANGLE, A, X)                                                  \
    BIND(P, tbmv, TBMV, IN_PLACE | BAND, TRIANGLE, call->k, A, X)                                  \
    BIND(P, tpmv, TPMV, IN_PLACE | PACK, TRIANGLE, PACKED, X)                                      \
    BIND(P, omatcopy, OMATCOPY, NO_X, GENERAL, ALPHA(P), A, STRIDED(call->b))

#define REAL_ROUTINES(BIND, P)                                                                     \
    ANY_ROUTINES(BIND, P)                                                                          \
    BIND(P, dot, DOT, 0, call->n, RESULT, X, Y)                                                    \
    BIND(P, asum, ASUM, NO_Y, call->n, RESULT, X)                                                  \
    BIND(P, symv, SYMV, SCALES_Y, SYMMETRIC, ALPHA(P), A, X, BETA(P), Y)                           \
    BIND(P, sbmv, SBMV, SCALES_Y | BAND, SYMMETRIC, call->k, ALPHA(P), A, X, BETA(P), Y)           \
    BIND(P, spmv, SPMV, SCALES_Y | PACK, SYMMETRIC, ALPHA(P), PACKED, X, BETA(P), Y)               \
    BIND(P, ger, GER, 0, OUTER, ALPHA(P), X, Y, A)                                                 \
    BIND(P, syr, SYR, NO_Y, SYMMETRIC, ALPHA(P), X, A)                                             \
    BIND(P, spr, SPR, NO_Y | PACK, SYMMETRIC, ALPHA(P), X, PACKED)                                 \
    BIND(P, syr2, SYR2, 0, SYMMETRIC, ALPHA(P), X, Y, A)                                           \
    BIND(P, spr2, SPR2, PACK, SYMMETRIC, ALPHA(P), X, Y, PACKED)

#define COMPLEX_ROUTINES(BIND, P, R)                                                               \
    ANY_ROUTINES(BIND, P)                                                                          \
    BIND(P, dotu, DOTU, 0, call->n, RESULT, X, Y)                                                  \
    BIND(P, dotc, DOTC, 0, call->n, RESULT, X, Y)                                                  \
    BIND(P, hemv, HEMV, SCALES_Y, SYMMETRIC, ALPHA(P), A, X, BETA(P), Y)                           \
    BIND(P, hbmv, HBMV, SCALES_Y | BAND, SYMMETRIC, call->k, ALPHA(P), A, X, BETA(P), Y)           \
    BIND(P, hpmv, HPMV, SCALES_Y | PACK, SYMMETRIC, ALPHA(P), PACKED, X, BETA(P), Y)               \
    BIND(P, geru, GERU, 0, OUTER, ALPHA(P), X, Y, A)                                               \
    BIND(P, gerc, GERC, 0, OUTER, ALPHA(P), X, Y, A)                                               \
    BIND(P, her, HER, NO_Y, SYMMETRIC, ALPHA(R), X, A)                                             \
    BIND(P, hpr, HPR, NO_Y | PACK, SYMMETRIC, ALPHA(R), X, PACKED)                                 \
    BIND(P, her2, HER2, 0, SYMMETRIC, ALPHA(P), X, Y, A)                                           \
    BIND(P, hpr2, HPR2, PACK, SYMMETRIC, ALPHA(P), X, Y, PACKED)

#define ROUTINES(BIND)                                                                             \
    REAL_ROUTINES(BIND, S)                                                                         \
    REAL_ROUTINES(BIND, D)                                                                         \
    COMPLEX_ROUTINES(BIND, C, S)                                                                   \
    COMPLEX_ROUTINES(BIND, Z, D)

#define DEFINE_CALLER(P, name, routine, traits, ...)                                               \
    static int call_##P##name(void *function, const blasmux_call *call, cl_command_queue queue) {  \
        return ((__typeof__(&CLBlast##P##name))function)(__VA_ARGS__, &queue, NULL);               \
    }
ROUTINES(DEFINE_CALLER)

#define TABLE_ENTRY(P, name, routine, traits, ...)                                                 \
    [BLASMUX_##routine][BLASMUX_##P] = {"CLBlast" #P #name, call_##P##name, traits, NULL},

static struct binding {
    const char *name;
    int (*caller)(void *function, const blasmux_call *call, cl_command_queue queue);
    unsigned traits;
    void *function;
} bindings[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT] = {ROUTINES(TABLE_ENTRY)};

/* CLBlast finds an element of a packed triangle by way of an int as large as n * n, and walks a
 * band as if it were a full matrix. */
enum { LARGEST_COMPACT_ORDER = 46340 };

static const struct binding *binding_of(const blasmux_call *call) {
    return &bindings[call->routine][call->precision];
}

bool find_bindings(void *library) {
    for (int routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++)
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            struct binding *binding = &bindings[routine][precision];
            if (!binding->name)
                continue;
            binding->function = host->symbol(library, binding->name);
            if (!binding->function)
                return false;
        }
    return true;
}

/* For asum and for scaling by a real, a complex vector with no gaps is a real one twice as long. */
static blasmux_call as_bound(const blasmux_call *call) {
    blasmux_call bound = *call;
    if (blasmux_is_complex(call->precision) && call->x.stride == 1 &&
        (call->routine == BLASMUX_ASUM || call->routine == BLASMUX_SCAL_REAL)) {
        bound.routine = call->routine == BLASMUX_ASUM ? BLASMUX_ASUM : BLASMUX_SCAL;
        bound.precision = blasmux_is_double(call->precision) ? BLASMUX_D : BLASMUX_S;
        bound.n *= 2;
        bound.x.offset *= 2;
    }
    return bound;
}

/* CLBlast's increments are unsigned. */
static bool takes_increments(const blasmux_call *call) {
    unsigned traits = binding_of(call)->traits;
    if (traits & IN_PLACE) /* it copies a whole increment past the last element of x */
        return call->x.stride == 1;
    return (traits & NO_X) || (call->x.stride > 0 && ((traits & NO_Y) || call->y.stride > 0));
}

static bool takes_storage(const blasmux_call *call) {
    /* With no diagonal but the main one, CLBlast demands the leading dimension of a full matrix. */
    if ((binding_of(call)->traits & BAND) && call->k + call->kl + call->ku == 0)
        return false;
    return !(binding_of(call)->traits & (BAND | PACK)) ||
           MAX(call->m, call->n) <= LARGEST_COMPACT_ORDER;
}

bool has_binding(const blasmux_call *call) {
    const blasmux_call bound = as_bound(call);
    return binding_of(&bound)->name && bound.transa != 'R' && takes_increments(&bound) &&
           takes_storage(&bound);
}

/* CLBlast multiplies the old y by beta even if that is 0, and so would keep a NaN. */
static blasmux_status clear_unread_output(struct queue *queue, const blasmux_call *call) {
    if (!(binding_of(call)->traits & SCALES_Y) || !is_zero(call->beta))
        return BLASMUX_OK;
    const struct job job = {KERNEL_CLEAR,
                            call->precision,
                            call->transa == 'N' ? call->m : call->n,
                            1,
                            .source = vector_view(call->y),
                            .target = vector_view(call->y)};
    return run_kernel(queue, &job);
}

blasmux_status run_binding(struct queue *queue, const blasmux_call *call) {
    const blasmux_call bound = as_bound(call);
    const struct binding *binding = binding_of(&bound);
    blasmux_status status = clear_unread_output(queue, &bound);
    if (status != BLASMUX_OK)
        return status;
    lock_clblast();
    int code = binding->caller(binding->function, &bound, queue->commands);
    unlock_clblast();
    return submit(queue, code, "run a routine of CLBlast");
}
