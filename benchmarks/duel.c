/* Checks and times short calls beside OpenBLAS. */
#include "duel.h"

#include "cli/workload/machine.h"
#include "cli/workload/random.h"
#include "platform/system.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>

/* A batch is short enough that many escape every interrupt, and long enough to hide the clock. */
#define BATCH_SECONDS 8e-6

#define TOLERATED_RATIO 1.05
#define TOLERATED_SECONDS 2e-9

static void *function_of(const struct duels *duels, const blasmux_call *call, enum side side) {
    return find_entrance(duels->libraries[side], call, duels->entrances[side]);
}

/* OpenBLAS 0.3.26, which knows gemmtr only as gemmt, refuses some valid calls and crashes on
 * others. 0.3.34 crashes on batches of small products. */
static bool would_crash_peer(const struct duels *duels, const blasmux_call *call) {
    return call->routine == BLASMUX_GEMM_BATCH_STRIDED ||
           (call->routine == BLASMUX_GEMMTR && !dlsym(duels->libraries[DIRECT], "dgemmtr_"));
}

void duels_add(struct duels *duels, blasmux_call call, int group) {
    if (would_crash_peer(duels, &call) || !function_of(duels, &call, DIRECT) ||
        !function_of(duels, &call, THROUGH))
        return;
    choose_strides(&call, 0);
    duels->list = reallocate(duels->list, (duels->count + 1) * sizeof *duels->list);
    duels->list[duels->count++] =
        (struct duel){{.call = call}, group, 1, .least = {INFINITY, INFINITY}};
}

static void add_options_from(struct duels *duels, blasmux_call call, int group, int option) {
    if (option == OPTION_LAYOUT) {
        duels_add(duels, call, group);
    } else if (!routine_of(&call)->options[option]) {
        add_options_from(duels, call, group, option + 1);
    } else {
        for (const char *letter = option_letters(&call, option); *letter; letter++) {
            *option_field(&call, option) = *letter;
            if (*letter != 'C' || blasmux_is_complex(call.precision))
                add_options_from(duels, call, group, option + 1);
        }
    }
}

void duels_add_options(struct duels *duels, blasmux_call call, int group) {
    add_options_from(duels, call, group, 0);
}

/* Operands start on cache lines, at different places in their pages, so that a figure does not
 * depend on what malloc has done before. Returns what to free. */
static void *make_room(const struct duels *duels, struct problem *problem) {
    enum { PAGE = 4096, STAGGER = 320 };
    size_t room = 0;
    for (size_t i = 0; i < duels->count; i++)
        for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
            room = MAX(room, (size_t)case_operand_bytes(&duels->list[i].item, operand));
    room = roundup(room, PAGE);
    char *block = reallocate(NULL, OPERAND_COUNT * (room + STAGGER) + PAGE);
    char *first = block + -(uintptr_t)block % PAGE;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        problem->matrices[operand] =
            (struct matrix){first + operand * (room + STAGGER), .room = room};
    return block;
}

/* Returns the call, ready to be repeated. */
static struct invocation call_once(struct duels *duels, struct problem *problem, enum side side) {
    if (duels->entrances[side] != THROUGH_BUFFERS) {
        void *function = function_of(duels, &problem->item.call, side);
        time_entrance(problem, function, duels->entrances[side]);
        return invocation_of(problem, function);
    }
    char error[BLASMUX_TEXT_SIZE];
    double seconds = 0;
    if (!resident_place(&duels->resident, problem, error) ||
        !resident_time(&duels->resident, problem, &seconds, error))
        errx(EXIT_FAILURE, "%s", error);
    return resident_invocation(&duels->resident, problem);
}

/* Returns whether OpenBLAS is right too. */
static bool check(struct duels *duels, struct duel *duel, struct problem *problem) {
    problem_prepare(problem, &duel->item);
    call_once(duels, problem, THROUGH);
    blasmux_call_report report;
    __typeof__(blasmux_last_call) *last_call = dlsym(duels->core, "blasmux_last_call");
    duel->backend = last_call(&report) ? report.backend : "";
    must_verify(problem, "blasmux");
    char error[BLASMUX_TEXT_SIZE];
    call_once(duels, problem, DIRECT);
    return problem_verify(problem, error);
}

static void clear(const struct problem *problem, enum operand operand) {
    memset(problem->matrices[operand].elements, 0, problem->matrices[operand].bytes);
}

/* Repeating a call that works in place must not lead to subnormal numbers, which are slow. So a
 * triangle becomes the identity, and what is merely scaled becomes zero. */
static void make_repeatable(const struct problem *problem) {
    const blasmux_call *call = &problem->item.call;
    const struct storage *a = &problem->storages[OPERAND_A];
    if (routine_of(call)->options[OPTION_DIAG]) {
        clear(problem, OPERAND_A);
        for (int64_t i = 0; i < a->rows; i++) {
            blasmux_operand entry = {problem->matrices[OPERAND_A].elements,
                                     position_of(a, (struct entry){i, i, 0}), 0};
            store_scalar(call->precision, address_of(entry, call->precision), ONE);
        }
    } else if (call->routine == BLASMUX_IMATCOPY) {
        clear(problem, OPERAND_A);
    } else if (call->routine == BLASMUX_SCAL || call->routine == BLASMUX_SCAL_REAL ||
               call->routine == BLASMUX_ROTM) {
        clear(problem, OPERAND_X);
        clear(problem, OPERAND_Y);
    }
}

static void measure(struct duels *duels, struct duel *duel, struct problem *problem) {
    const blasmux_call *call = &duel->item.call;
    problem_prepare(problem, &duel->item);
    make_repeatable(problem);
    struct invocation invocations[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        invocations[side] = call_once(duels, problem, side);
        problem->is_spent = false;
    }
    for (int turn = 0; turn < 3 * SIDES; turn++) {
        enum side side = turn % SIDES;
        const struct invocation invocation = invocations[side];
        blasmux_status (*invoke)(const struct invocation *) =
            routine_of(call)->invokers[call->precision][duels->entrances[side]];
        invoke(&invocation);
        double start = seconds_now();
        for (int i = 0; i < duel->repeats; i++)
            invoke(&invocation);
        duel->least[side] = fmin(duel->least[side], (seconds_now() - start) / duel->repeats);
    }
    duel->repeats = 1 + (int)(BATCH_SECONDS / duel->least[DIRECT]);
}

void duels_run(struct duels *duels, int64_t rounds) {
    struct problem problem = {0};
    void *room = make_room(duels, &problem);
    size_t kept = 0;
    for (size_t i = 0; i < duels->count; i++)
        if (check(duels, &duels->list[i], &problem))
            duels->list[kept++] = duels->list[i];
    if (kept < duels->count)
        printf("Left out: %zu calls that OpenBLAS gets wrong\n", duels->count - kept);
    duels->count = kept;
    /* An apparent loss is mostly noise, which only more samples remove. */
    for (int64_t round = 0; round < 4 * rounds; round++)
        for (size_t i = 0; i < duels->count; i++)
            if (round < rounds || has_lost(&duels->list[i]))
                measure(duels, &duels->list[i], &problem);
    free(room);
}

double speed_up(const struct duel *duel) {
    return duel->least[DIRECT] / duel->least[THROUGH];
}

bool has_lost(const struct duel *duel) {
    return duel->least[THROUGH] >
           fmax(duel->least[DIRECT] * TOLERATED_RATIO, duel->least[DIRECT] + TOLERATED_SECONDS);
}

size_t duels_lost(const struct duels *duels) {
    size_t losses = 0;
    for (size_t i = 0; i < duels->count; i++)
        losses += has_lost(&duels->list[i]);
    return losses;
}

static int worst_first(const void *first, const void *second) {
    if (has_lost(first) != has_lost(second))
        return has_lost(second) - has_lost(first);
    return (speed_up(first) > speed_up(second)) - (speed_up(first) < speed_up(second));
}

void duels_print_worst(struct duels *duels, size_t count) {
    qsort(duels->list, duels->count, sizeof *duels->list, worst_first);
    printf("%8s %8s %6s  %-8s %s\n", "OpenBLAS", "blasmux", "ratio", "back end", "call, in ns");
    for (const struct duel *duel = duels->list; duel < duels->list + MIN(count, duels->count);
         duel++) {
        char label[CASE_TEXT_SIZE];
        case_format(&duel->item, label);
        printf("%8.1f %8.1f %6.2f  %-8s %s\n", 1e9 * duel->least[DIRECT],
               1e9 * duel->least[THROUGH], speed_up(duel), duel->backend, label);
    }
}

int64_t random_size(uint64_t *counter, int64_t largest) {
    double share = (random_signed(++*counter) + 1) / 2;
    return MIN((int64_t)pow((double)largest + 1, share), largest);
}
