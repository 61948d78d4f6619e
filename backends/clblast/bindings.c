/* Binds levels 1 and 2 to CLBlast, one line for each routine.
 *
 * CLBlast has no rot, rotg, rotm, rotmg, axpby, dsdot, tbsv or tpsv. Its nrm2 overflows and
 * underflows, and its iamax need not give the first of equal elements, so those are left out too.
 */
#include "bindings.h"

#include "kernels.h"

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

/* P is the precision's letter, and R that of its real part. */
#define ANY_ROUTINES(BIND, P)                                                                      \
    BIND(P, swap, SWAP, call->n, X, Y)                                                             \
    BIND(P, scal, SCAL, call->n, ALPHA(P), X)                                                      \
    BIND(P, copy, COPY, call->n, X, Y)                                                             \
    BIND(P, axpy, AXPY, call->n, ALPHA(P), X, Y)                                                   \
    BIND(P, gemv, GEMV, GENERAL, ALPHA(P), A, X, BETA(P), Y)                                       \
    BIND(P, gbmv, GBMV, GENERAL, call->kl, call->ku, ALPHA(P), A, X, BETA(P), Y)                   \
    BIND(P, trmv, TRMV, TRIANGLE, A, X)                                                            \
    BIND(P, tbmv, TBMV, TRIANGLE, call->k, A, X)                                                   \
    BIND(P, tpmv, TPMV, TRIANGLE, PACKED, X)                                                       \
    BIND(P, omatcopy, OMATCOPY, GENERAL, ALPHA(P), A, STRIDED(call->b))

#define REAL_ROUTINES(BIND, P)                                                                     \
    ANY_ROUTINES(BIND, P)                                                                          \
    BIND(P, dot, DOT, call->n, RESULT, X, Y)                                                       \
    BIND(P, asum, ASUM, call->n, RESULT, X)                                                        \
    BIND(P, symv, SYMV, SYMMETRIC, ALPHA(P), A, X, BETA(P), Y)                                     \
    BIND(P, sbmv, SBMV, SYMMETRIC, call->k, ALPHA(P), A, X, BETA(P), Y)                            \
    BIND(P, spmv, SPMV, SYMMETRIC, ALPHA(P), PACKED, X, BETA(P), Y)                                \
    BIND(P, ger, GER, OUTER, ALPHA(P), X, Y, A)                                                    \
    BIND(P, syr, SYR, SYMMETRIC, ALPHA(P), X, A)                                                   \
    BIND(P, spr, SPR, SYMMETRIC, ALPHA(P), X, PACKED)                                              \
    BIND(P, syr2, SYR2, SYMMETRIC, ALPHA(P), X, Y, A)                                              \
    BIND(P, spr2, SPR2, SYMMETRIC, ALPHA(P), X, Y, PACKED)

#define COMPLEX_ROUTINES(BIND, P, R)                                                               \
    ANY_ROUTINES(BIND, P)                                                                          \
    BIND(P, dotu, DOTU, call->n, RESULT, X, Y)                                                     \
    BIND(P, dotc, DOTC, call->n, RESULT, X, Y)                                                     \
    BIND(P, hemv, HEMV, SYMMETRIC, ALPHA(P), A, X, BETA(P), Y)                                     \
    BIND(P, hbmv, HBMV, SYMMETRIC, call->k, ALPHA(P), A, X, BETA(P), Y)                            \
    BIND(P, hpmv, HPMV, SYMMETRIC, ALPHA(P), PACKED, X, BETA(P), Y)                                \
    BIND(P, geru, GERU, OUTER, ALPHA(P), X, Y, A)                                                  \
    BIND(P, gerc, GERC, OUTER, ALPHA(P), X, Y, A)                                                  \
    BIND(P, her, HER, SYMMETRIC, ALPHA(R), X, A)                                                   \
    BIND(P, hpr, HPR, SYMMETRIC, ALPHA(R), X, PACKED)                                              \
    BIND(P, her2, HER2, SYMMETRIC, ALPHA(P), X, Y, A)                                              \
    BIND(P, hpr2, HPR2, SYMMETRIC, ALPHA(P), X, Y, PACKED)

#define ROUTINES(BIND)                                                                             \
    REAL_ROUTINES(BIND, S)                                                                         \
    REAL_ROUTINES(BIND, D)                                                                         \
    COMPLEX_ROUTINES(BIND, C, S)                                                                   \
    COMPLEX_ROUTINES(BIND, Z, D)

#define DEFINE_CALLER(P, name, routine, ...)                                                       \
    static int call_##P##name(void *function, const blasmux_call *call, cl_command_queue queue) {  \
        return ((__typeof__(&CLBlast##P##name))function)(__VA_ARGS__, &queue, NULL);               \
    }
ROUTINES(DEFINE_CALLER)

#define TABLE_ENTRY(P, name, routine, ...)                                                         \
    [BLASMUX_##routine][BLASMUX_##P] = {"CLBlast" #P #name, call_##P##name, NULL},

static struct binding {
    const char *name;
    int (*caller)(void *function, const blasmux_call *call, cl_command_queue queue);
    void *function;
} bindings[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT] = {ROUTINES(TABLE_ENTRY)};

/* CLBlast finds an element of a packed triangle by way of an int as large as n * n. */
enum { LARGEST_PACKED_ORDER = 46340 };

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

static bool is_packed(blasmux_routine routine) {
    return routine == BLASMUX_SPMV || routine == BLASMUX_HPMV || routine == BLASMUX_TPMV ||
           routine == BLASMUX_SPR || routine == BLASMUX_HPR || routine == BLASMUX_SPR2 ||
           routine == BLASMUX_HPR2;
}

static bool is_vector_product(blasmux_routine routine) {
    return routine == BLASMUX_GEMV || routine == BLASMUX_GBMV || routine == BLASMUX_SYMV ||
           routine == BLASMUX_HEMV || routine == BLASMUX_SBMV || routine == BLASMUX_HBMV ||
           routine == BLASMUX_SPMV || routine == BLASMUX_HPMV;
}

static bool is_triangular_product(blasmux_routine routine) {
    return routine == BLASMUX_TRMV || routine == BLASMUX_TBMV || routine == BLASMUX_TPMV;
}

/* Fields that a routine does not use are zero, so an increment of 0 is told apart by the routine.
 */
static bool has_positive_increments(const blasmux_call *call) {
    switch (call->routine) {
    case BLASMUX_OMATCOPY: return true;
    case BLASMUX_SCAL:
    case BLASMUX_ASUM:
    case BLASMUX_SYR:
    case BLASMUX_HER:
    case BLASMUX_SPR:
    case BLASMUX_HPR: return call->x.stride > 0;
    /* CLBlast 1.5 copies a whole increment past the last element of x. */
    default:
        return is_triangular_product(call->routine) ? call->x.stride == 1
                                                    : call->x.stride > 0 && call->y.stride > 0;
    }
}

bool has_binding(const blasmux_call *call) {
    const blasmux_call bound = as_bound(call);
    return bindings[bound.routine][bound.precision].name && has_positive_increments(&bound) &&
           bound.transa != 'R' && !(is_packed(bound.routine) && bound.n > LARGEST_PACKED_ORDER);
}

/* CLBlast multiplies the old y by beta even if that is 0, and so would keep a NaN. */
static blasmux_status clear_unread_output(struct queue *queue, const blasmux_call *call) {
    if (!is_vector_product(call->routine) || !is_zero(call->beta))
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
    const struct binding *binding = &bindings[bound.routine][bound.precision];
    blasmux_status status = clear_unread_output(queue, &bound);
    if (status != BLASMUX_OK)
        return status;
    lock_clblast();
    int code = binding->caller(binding->function, &bound, queue->commands);
    unlock_clblast();
    return submit(queue, code, "run a routine of CLBlast");
}
