/* What each level-3 routine takes, and the shapes and work that follow from a call's arguments. */
#include "cli/workload/case.h"

#include <stdio.h>

const struct routine ROUTINES[ROUTINE_COUNT] = {
    {"gemm", BLASMUX_GEMM, "mnk", {NULL, NULL, "transa", "transb"}, 'G', false, true},
    {"gemmtr", BLASMUX_GEMMTR, "nk", {NULL, "uplo", "transa", "transb"}, 'G', false, true},
    {"symm", BLASMUX_SYMM, "mn", {"side", "uplo"}, 'S', false, true},
    {"hemm", BLASMUX_HEMM, "mn", {"side", "uplo"}, 'H', true, true},
    {"syrk", BLASMUX_SYRK, "nk", {NULL, "uplo", "trans"}, 'G', false, false},
    {"herk", BLASMUX_HERK, "nk", {NULL, "uplo", "trans"}, 'G', true, false},
    {"syr2k", BLASMUX_SYR2K, "nk", {NULL, "uplo", "trans"}, 'G', false, true},
    {"her2k", BLASMUX_HER2K, "nk", {NULL, "uplo", "trans"}, 'G', true, true},
    {"trmm", BLASMUX_TRMM, "mn", {"side", "uplo", "transa", NULL, "diag"}, 'T', false, true},
    {"trsm", BLASMUX_TRSM, "mn", {"side", "uplo", "transa", NULL, "diag"}, 'T', false, true},
};

const struct routine *routine_of(const blasmux_call *call) {
    const struct routine *routine = ROUTINES;
    while (routine->id != call->routine)
        routine++;
    return routine;
}

bool routine_exists(const struct routine *routine, blasmux_precision precision) {
    return !routine->is_hermitian || blasmux_is_complex(precision);
}

void routine_name(const blasmux_call *call, char name[ROUTINE_NAME_SIZE]) {
    const char *stem = routine_of(call)->stem;
    snprintf(name, ROUTINE_NAME_SIZE, "%c%s", "sdcz"[call->precision], stem);
}

char *option_field(blasmux_call *call, int option) {
    char *fields[] = {&call->side, &call->uplo, &call->transa, &call->transb, &call->diag};
    return fields[option];
}

char option_value(const blasmux_call *call, int option) {
    return *option_field((blasmux_call *)call, option);
}

/* syrk, herk, syr2k and her2k, whose one `trans` serves both factors. */
static bool is_rank_update(const blasmux_call *call) {
    return writes_triangle(call) && call->routine != BLASMUX_GEMMTR;
}

const char *option_letters(const blasmux_call *call, int option) {
    const char *transposes = "NTC";
    if (is_rank_update(call) && blasmux_is_complex(call->precision))
        transposes = routine_of(call)->is_hermitian ? "NC" : "NT";
    const char *letters[] = {"LR", "LU", transposes, transposes, "NU"};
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

blasmux_operand *operand_field(blasmux_call *call, enum operand operand) {
    blasmux_operand *fields[] = {&call->a, &call->b, &call->c};
    return fields[operand];
}

enum operand output_of(const blasmux_call *call) {
    return routine_of(call)->structure == 'T' ? OPERAND_B : OPERAND_C;
}

bool writes_triangle(const blasmux_call *call) {
    return call->uplo && !call->side;
}

bool reads_output(const blasmux_call *call) {
    return output_of(call) == OPERAND_B || call->beta.re != 0 || call->beta.im != 0;
}

bool is_in_triangle(const blasmux_call *call, int64_t row, int64_t column) {
    return call->uplo == 'L' ? row >= column : row <= column;
}

int64_t depth_of(const blasmux_call *call) {
    if (!call->side)
        return call->k;
    return call->side == 'L' ? call->m : call->n;
}

static struct shape stored(char transpose, int64_t rows, int64_t columns, int64_t stride) {
    return transpose == 'N' ? (struct shape){rows, columns, stride}
                            : (struct shape){columns, rows, stride};
}

struct shape shape_of(const blasmux_call *call, enum operand operand) {
    int64_t rows = writes_triangle(call) ? call->n : call->m, depth = depth_of(call);
    int64_t stride = operand_field((blasmux_call *)call, operand)->stride;
    if (operand == output_of(call) || (operand == OPERAND_B && call->side))
        return (struct shape){rows, call->n, stride};
    if (operand == OPERAND_C || (operand == OPERAND_B && !routine_of(call)->has_b))
        return (struct shape){0};
    if (call->side)
        return (struct shape){depth, depth, stride};
    if (operand == OPERAND_A || is_rank_update(call))
        return stored(call->transa, rows, depth, stride);
    return stored(call->transb, depth, call->n, stride);
}

void choose_strides(blasmux_call *call, int64_t padding) {
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        struct shape shape = shape_of(call, operand);
        if (shape.rows && !shape.stride)
            operand_field(call, operand)->stride = shape.rows + padding;
    }
}

double case_flops(const struct workload_case *item) {
    const blasmux_call *call = &item->call;
    struct shape output = shape_of(call, output_of(call));
    double flops = 2.0 * (double)output.rows * (double)output.columns * (double)depth_of(call);
    bool has_two_products = is_rank_update(call) && routine_of(call)->has_b;
    if ((writes_triangle(call) && !has_two_products) || call->diag)
        flops /= 2;
    return blasmux_is_complex(call->precision) ? 4 * flops : flops;
}

double case_operand_bytes(const struct workload_case *item, enum operand operand) {
    if (operand == OPERAND_B && item->b_is_a)
        return 0;
    struct shape shape = shape_of(&item->call, operand);
    return (double)shape.stride * (double)shape.columns *
           (double)blasmux_element_size(item->call.precision);
}

double case_bytes(const struct workload_case *item) {
    double bytes = 0;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        bytes += case_operand_bytes(item, operand);
    return bytes;
}
