/* Checks a call's operands against their allocations, and computes it with a Fortran BLAS. */
#include "parts.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { PRECISIONS = BLASMUX_Z + 1, MOST_ARGUMENTS = 16 };
enum operand { A, B, C, X, Y, RESULT };

/* Arguments are a letter each. Options: S side, U uplo, A transa, B transb, D diag. Sizes: m n k.
 * Scalars: p alpha, q beta. An operand is its number, and stands for its address and stride. */
static const struct {
    const char *name, *precisions, *arguments;
    enum operand output;
} ROUTINES[BLASMUX_ROUTINE_COUNT] = {
    [BLASMUX_AXPY] = {"axpy", "sdcz", "np34", Y},
    [BLASMUX_DOT] = {"dot", "sd", "n34", RESULT},
    [BLASMUX_GEMV] = {"gemv", "sdcz", "Amnp03q4", Y},
    [BLASMUX_GEMM] = {"gemm", "sdcz", "ABmnkp01q2", C},
    [BLASMUX_SYMM] = {"symm", "sdcz", "SUmnp01q2", C},
    [BLASMUX_HEMM] = {"hemm", "cz", "SUmnp01q2", C},
    [BLASMUX_SYRK] = {"syrk", "sdcz", "UAnkp0q2", C},
    [BLASMUX_HERK] = {"herk", "cz", "UAnkp0q2", C},
    [BLASMUX_SYR2K] = {"syr2k", "sdcz", "UAnkp01q2", C},
    [BLASMUX_HER2K] = {"her2k", "cz", "UAnkp01q2", C},
    [BLASMUX_TRMM] = {"trmm", "sdcz", "SUADmnp01", B},
    [BLASMUX_TRSM] = {"trsm", "sdcz", "SUADmnp01", B},
};

static void *functions[BLASMUX_ROUTINE_COUNT][PRECISIONS];

blasmux_status load_arithmetic(const char *file) {
    void *library =
        host->open_library((const char *const[]){file ? file : "libopenblas.so.0", NULL});
    if (!library)
        return BLASMUX_UNAVAILABLE;
    for (int routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++)
        for (int precision = 0; ROUTINES[routine].name && precision < PRECISIONS; precision++) {
            char name[BLASMUX_NAME_SIZE];
            snprintf(name, sizeof name, "%c%s_", "sdcz"[precision], ROUTINES[routine].name);
            if (!strchr(ROUTINES[routine].precisions, name[0]))
                continue;
            functions[routine][precision] = host->symbol(library, name);
            if (!functions[routine][precision])
                return BLASMUX_UNAVAILABLE;
        }
    return BLASMUX_OK;
}

bool supports(void *handle, const blasmux_call *call) {
    const struct device *device = handle;
    return functions[call->routine][call->precision] &&
           (device->info.has_double || !blasmux_is_double(call->precision));
}

/* A vector is one row. */
struct extent {
    int64_t rows, columns;
};

static struct extent stored(char transpose, int64_t rows, int64_t columns) {
    return transpose == 'N' ? (struct extent){rows, columns} : (struct extent){columns, rows};
}

static struct extent extent_of(const blasmux_call *call, enum operand operand) {
    int64_t m = call->m, n = call->n, k = call->k, order = call->side == 'L' ? m : n;
    if (operand == RESULT)
        return (struct extent){1, 1};
    if (operand == X || operand == Y) {
        bool is_short = call->routine == BLASMUX_GEMV && (operand == Y) == (call->transa == 'N');
        return (struct extent){1, is_short ? m : n};
    }
    switch (call->routine) {
    case BLASMUX_GEMV: return (struct extent){m, n};
    case BLASMUX_GEMM:
        if (operand == C)
            return (struct extent){m, n};
        return operand == A ? stored(call->transa, m, k) : stored(call->transb, k, n);
    case BLASMUX_SYRK:
    case BLASMUX_HERK:
    case BLASMUX_SYR2K:
    case BLASMUX_HER2K: return operand == C ? (struct extent){n, n} : stored(call->transa, n, k);
    default: return operand == A ? (struct extent){order, order} : (struct extent){m, n};
    }
}

static const blasmux_operand *operand_of(const blasmux_call *call, enum operand operand) {
    const blasmux_operand *const all[] = {&call->a, &call->b, &call->c,
                                          &call->x, &call->y, &call->result};
    return all[operand];
}

static char *column_of(const struct job *job, enum operand operand, int64_t column) {
    const blasmux_operand *place = operand_of(&job->call, operand);
    return job->memories[operand]->data + (size_t)(place->offset + column * llabs(place->stride)) *
                                              blasmux_element_size(job->call.precision);
}

static size_t column_bytes(const blasmux_call *call, enum operand operand) {
    return (size_t)extent_of(call, operand).rows * blasmux_element_size(call->precision);
}

/* The thread sanitizer cannot see into the BLAS, so this shows it what the call reads and writes.
 */
static void show_accesses(const struct job *job) {
#ifdef __SANITIZE_THREAD__
    for (enum operand operand = A; operand <= RESULT; operand++)
        for (int64_t j = 0; job->memories[operand] && j < extent_of(&job->call, operand).columns;
             j++) {
            volatile uint32_t *words = (uint32_t *)column_of(job, operand, j);
            for (size_t i = 0; i < column_bytes(&job->call, operand) / sizeof *words; i++) {
                uint32_t word = words[i];
                if (operand == ROUTINES[job->call.routine].output)
                    words[i] = word;
            }
        }
#else
    (void)job;
#endif
}

struct arguments {
    const void *list[MOST_ARGUMENTS];
    int count, integers[MOST_ARGUMENTS];
    float singles[MOST_ARGUMENTS][2];
};

/* A stride beyond an int is one that is never taken. */
static void add_integer(struct arguments *arguments, int64_t value) {
    arguments->integers[arguments->count] = (int)MAX(MIN(value, INT_MAX), -INT_MAX);
    arguments->list[arguments->count] = &arguments->integers[arguments->count];
    arguments->count++;
}

static void add_scalar(struct arguments *arguments, const blasmux_call *call,
                       const blasmux_scalar *scalar) {
    float *single = arguments->singles[arguments->count];
    single[0] = (float)scalar->re;
    single[1] = (float)scalar->im;
    arguments->list[arguments->count++] =
        blasmux_is_double(call->precision) ? (const void *)scalar : single;
}

static void add_argument(struct arguments *arguments, const struct job *job, char letter) {
    static const char OPTIONS[] = "SUABD";
    const blasmux_call *call = &job->call;
    const char *const options[] = {&call->side, &call->uplo, &call->transa, &call->transb,
                                   &call->diag};
    if (strchr(OPTIONS, letter)) {
        arguments->list[arguments->count++] = options[strchr(OPTIONS, letter) - OPTIONS];
    } else if (strchr("mnk", letter)) {
        add_integer(arguments, letter == 'm' ? call->m : letter == 'n' ? call->n : call->k);
    } else if (strchr("pq", letter)) {
        add_scalar(arguments, call, letter == 'p' ? &call->alpha : &call->beta);
    } else {
        arguments->list[arguments->count++] = column_of(job, letter - '0', 0);
        add_integer(arguments, operand_of(call, letter - '0')->stride);
    }
}

static void run_dot(const struct job *job, const void *const *list) {
    void *function = functions[BLASMUX_DOT][job->call.precision];
    void *result = column_of(job, RESULT, 0);
    if (job->call.precision == BLASMUX_S)
        *(float *)result = ((float (*)())function)(list[0], list[1], list[2], list[3], list[4]);
    else
        *(double *)result = ((double (*)())function)(list[0], list[1], list[2], list[3], list[4]);
}

static void run(const struct job *job) {
    wait_while_held();
    show_accesses(job);
    struct arguments arguments = {0};
    for (const char *letter = ROUTINES[job->call.routine].arguments; *letter; letter++)
        add_argument(&arguments, job, *letter);
    /* The rest are the hidden lengths of the options. A routine ignores those it has no use for. */
    const void **list = arguments.list;
    for (int i = arguments.count; i < MOST_ARGUMENTS; i++)
        list[i] = (const void *)1;
    if (job->call.routine == BLASMUX_DOT)
        run_dot(job, list);
    else
        ((void (*)())functions[job->call.routine][job->call.precision])(
            list[0], list[1], list[2], list[3], list[4], list[5], list[6], list[7], list[8],
            list[9], list[10], list[11], list[12], list[13], list[14], list[15]);
}

static void scribble(const struct job *job) {
    enum operand output = ROUTINES[job->call.routine].output;
    for (int64_t j = 0; j < extent_of(&job->call, output).columns; j++)
        memset(column_of(job, output, j), GARBAGE, column_bytes(&job->call, output));
}

static struct object *checked_memory(const blasmux_call *call, enum operand operand) {
    const blasmux_operand *place = operand_of(call, operand);
    struct object *memory = object_check(place->base, MEMORY);
    struct extent extent = extent_of(call, operand);
    require(extent.rows > 0 && extent.columns > 0, "a call has no empty size");
    int64_t stride = operand == X || operand == Y ? llabs(place->stride) : place->stride;
    require(operand == RESULT || stride >= extent.rows, "a stride spans its column");
    int64_t end = place->offset + (extent.columns - 1) * stride + extent.rows;
    require(place->offset >= 0 &&
                (size_t)end * blasmux_element_size(call->precision) <= memory->bytes,
            "an operand stays inside its allocation");
    return memory;
}

static void check_call(const struct object *queue, const blasmux_call *call) {
    require(supports(queue->device, call), "only supported calls are computed");
    require(call->layout != 'R', "calls are column-major");
    require(call->alpha.re != 0 || call->alpha.im != 0 || call->routine == BLASMUX_DOT,
            "alpha is not zero");
    require(blasmux_is_complex(call->precision) || (call->transa != 'C' && call->transb != 'C'),
            "real routines never say 'C'");
    require(call->routine != BLASMUX_TRSM || !largest_solve ||
                extent_of(call, A).rows <= largest_solve,
            "a triangle fits largest_solve");
}

blasmux_status compute(void *queue, const blasmux_call *call) {
    check_call(object_check(queue, QUEUE), call);
    struct job job = {.run = run, .scribble = scribble, .call = *call};
    for (enum operand operand = A; operand <= RESULT; operand++)
        if (operand == ROUTINES[call->routine].output ||
            strchr(ROUTINES[call->routine].arguments, '0' + (int)operand))
            job.memories[operand] = checked_memory(call, operand);
    if (gives_wrong_gemm && call->routine == BLASMUX_GEMM)
        job.call.alpha.re *= 1.125;
    tally(&tallies.computes, 1);
    return submit(queue, "compute", job);
}

/* A gemm with no terms. */
blasmux_status scale(void *queue, const blasmux_call *call) {
    struct job job = {.run = run, .scribble = scribble, .call = *call};
    job.call.routine = BLASMUX_GEMM;
    job.call.transa = job.call.transb = 'N';
    job.call.a = job.call.b = call->c;
    const struct object *owner = object_check(queue, QUEUE);
    require(supports(owner->device, &job.call), "only a supported precision is scaled");
    job.memories[A] = job.memories[B] = job.memories[C] = checked_memory(&job.call, C);
    return submit(queue, "scale", job);
}
