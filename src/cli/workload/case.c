/* A call's arguments by number, their defaults, and the memory and work that follow from them. */
#include "cli/workload/case.h"

#include <math.h>
#include <stdio.h>

enum { USUAL_COUNT = 16 };

const struct routine *routine_of(const blasmux_call *call) {
    return &ROUTINES[call->routine];
}

bool routine_exists(const struct routine *routine, blasmux_precision precision) {
    return TRAITS[routine->id].names[precision];
}

void routine_name(const blasmux_call *call, char name[ROUTINE_NAME_SIZE]) {
    snprintf(name, ROUTINE_NAME_SIZE, "%s", name_of(call));
}

blasmux_call usual_call(const struct routine *routine, blasmux_precision precision) {
    blasmux_call call = {
        .routine = routine->id, .precision = precision, .layout = 'C', .alpha = ONE};
    for (int option = 0; option < OPTION_COUNT; option++)
        if (routine->options[option])
            *option_field(&call, option) = *option_letters(&call, option);
    for (int count = 0; count < COUNT_KINDS; count++)
        if (routine->counts[count])
            *count_field(&call, count) = USUAL_COUNT;
    call.x.stride = routine->strides[OPERAND_X] != NULL;
    call.y.stride = routine->strides[OPERAND_Y] != NULL;
    /* With an alpha of 1 these would have nothing to do. */
    if (call.routine == BLASMUX_SCAL || call.routine == BLASMUX_SCAL_REAL ||
        call.routine == BLASMUX_IMATCOPY || call.routine == BLASMUX_ROT)
        call.alpha.re = 0.6;
    if (call.routine == BLASMUX_ROT)
        call.beta.re = 0.8;
    return call;
}

char *option_field(blasmux_call *call, int option) {
    char *fields[] = {&call->side,   &call->uplo, &call->transa,
                      &call->transb, &call->diag, &call->layout};
    return fields[option];
}

char option_value(const blasmux_call *call, int option) {
    return *option_field((blasmux_call *)call, option);
}

const char *option_letters(const blasmux_call *call, int option) {
    const char *transposes = "NTC";
    if (has_trait(call, RANK_UPDATE) && blasmux_is_complex(call->precision))
        transposes = has_trait(call, HERMITIAN) ? "NC" : "NT";
    const char *letters[] = {"LR", "LU", transposes, transposes, "NU", "CR"};
    return letters[option];
}

int64_t *size_field(blasmux_call *call, char letter) {
    if (letter == 'm')
        return &call->m;
    return letter == 'n' ? &call->n : &call->k;
}

int64_t size_value(const blasmux_call *call, char letter) {
    return *size_field((blasmux_call *)call, letter);
}

int64_t *count_field(blasmux_call *call, int count) {
    int64_t *fields[] = {&call->k, &call->kl, &call->ku, &call->batch.count};
    return fields[count];
}

blasmux_scalar *scalar_field(blasmux_call *call, int scalar) {
    return scalar == SCALAR_ALPHA ? &call->alpha : &call->beta;
}

bool is_real_scalar(const blasmux_call *call, int scalar) {
    return !blasmux_is_complex(call->precision) ||
           has_trait(call, scalar == SCALAR_ALPHA ? REAL_ALPHA : REAL_BETA);
}

bool has_operand(const blasmux_call *call, enum operand operand) {
    return shape_of(call, operand).access != UNUSED;
}

bool has_leading_dimension(const blasmux_call *call, enum operand operand) {
    return operand <= OPERAND_C && routine_of(call)->strides[operand];
}

void choose_strides(blasmux_call *call, int64_t padding) {
    int64_t *steps[] = {&call->batch.a, &call->batch.b, &call->batch.c};
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
        struct storage storage = storage_of(call, operand);
        if (has_leading_dimension(call, operand) && !storage.stride)
            operand_in(call, operand)->stride = storage.stride = column_length(&storage) + padding;
        if (is_batch(call))
            *steps[operand] = member_length(&storage);
    }
}

bool is_written(const blasmux_call *call, enum operand operand) {
    return has_operand(call, operand) && shape_of(call, operand).access != IN;
}

static bool is_input(const blasmux_call *call, enum operand operand) {
    struct shape shape = shape_of(call, operand);
    return is_read(call, &shape);
}

bool reads_output(const blasmux_call *call) {
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (is_written(call, operand) && is_input(call, operand))
            return true;
    return false;
}

bool is_solve(const blasmux_call *call) {
    return call->routine == BLASMUX_TRSM || call->routine == BLASMUX_TRSV ||
           call->routine == BLASMUX_TBSV || call->routine == BLASMUX_TPSV;
}

bool is_outer_product(const blasmux_call *call) {
    return level_of(call) == 2 && has_operand(call, OPERAND_X) && is_written(call, OPERAND_A);
}

enum operand owner_of(const struct workload_case *item, enum operand operand) {
    bool is_shared = item->b_is_a || item->call.routine == BLASMUX_IMATCOPY;
    return operand == OPERAND_B && is_shared ? OPERAND_A : operand;
}

double case_operand_bytes(const struct workload_case *item, enum operand operand) {
    double bytes = 0;
    for (enum operand user = 0; user < OPERAND_COUNT; user++) {
        struct storage storage = storage_of(&item->call, user);
        if (owner_of(item, user) == operand)
            bytes = fmax(bytes, (double)member_length(&storage) * (double)storage.members *
                                    (double)blasmux_element_size(storage.precision));
    }
    return bytes;
}

double case_used_bytes(const struct workload_case *item, enum operand operand) {
    struct storage storage = storage_of(&item->call, operand);
    return owner_of(item, operand) == operand
               ? entry_count(&storage) * (double)blasmux_element_size(storage.precision)
               : 0;
}

double case_traffic(const struct workload_case *item) {
    double bytes = 0;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        bytes += case_used_bytes(item, operand) *
                 (is_input(&item->call, operand) + is_written(&item->call, operand));
    return bytes;
}

/* Complex multiplications take 6 real operations, and complex additions 2. */
static double operations(const blasmux_call *call, int multiplications, int additions) {
    if (!blasmux_is_complex(call->precision))
        return multiplications + additions;
    return (level_of(call) == 1 && has_trait(call, REAL_ALPHA) ? 2 : 6) * multiplications +
           2 * additions;
}

static double flops_per_element(const blasmux_call *call) {
    switch (call->routine) {
    case BLASMUX_COPY:
    case BLASMUX_SWAP: return 0;
    case BLASMUX_ROT:
    case BLASMUX_ROTM: return operations(call, 4, 2);
    case BLASMUX_SCAL:
    case BLASMUX_SCAL_REAL:
    case BLASMUX_OMATCOPY:
    case BLASMUX_IMATCOPY: return operations(call, 1, 0);
    case BLASMUX_AXPBY: return operations(call, 2, 1);
    case BLASMUX_NRM2: return operations(call, 0, 2);
    case BLASMUX_ASUM:
    case BLASMUX_IAMAX: return operations(call, 0, 1);
    default:
        return operations(call, call->uplo && has_operand(call, OPERAND_Y) ? 2 : 1,
                          call->uplo && has_operand(call, OPERAND_Y) ? 2 : 1);
    }
}

double case_flops(const struct workload_case *item) {
    const blasmux_call *call = &item->call;
    if (level_of(call) == 3)
        return flops_of(call);
    struct storage a = storage_of(call, OPERAND_A);
    return flops_per_element(call) * (level_of(call) == 2 ? entry_count(&a) : (double)call->n);
}
