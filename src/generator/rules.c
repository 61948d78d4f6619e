/* Generates what the core knows about each routine: its number, traits, shapes and checks. */
#include "generator/sections.h"
#include "generator/signature.h"

#include <ctype.h>
#include <string.h>

static void for_each_routine(void (*visit)(const struct signature *)) {
    for (size_t i = 0; i < ROUTINE_TABLE_SIZE; i++) {
        const struct routine_entry *routine = &ROUTINE_TABLE[i];
        struct signature signature = signature_of(routine, routine->precisions[0], CBLAS);
        visit(&signature);
    }
}

static void emit_constant(const struct signature *signature) {
    emit("    %s, /* %s: %s */\n", signature->constant, signature->routine->precisions,
         signature->routine->arguments);
}

void emit_routine_constants(void) {
    for_each_routine(emit_constant);
}

static void emit_traits_of(const struct signature *signature) {
    const struct routine_entry *routine = signature->routine;
    unsigned flags = routine->flags;
    if (routine->level > 1 && has_field(signature, "alpha", SCALAR))
        flags |= ALPHA_CANCELS;
    emit("    [%s] = {.level = %d, .flags = %#x, .has_m = %d, .has_n = %d, .has_k = %d,\n        "
         ".has_beta = %d, "
         ".names = {",
         signature->constant, routine->level, flags, has_field(signature, "m", SIZE),
         has_field(signature, "n", SIZE), has_field(signature, "k", SIZE),
         has_field(signature, "beta", SCALAR));
    for (const char *letter = routine->precisions; *letter; letter++) {
        struct signature typed = signature_of(routine, *letter, FORTRAN);
        emit("[%s] = \"%s\", ", precision_constant(&typed), typed.name);
    }
    emit("},\n        .operand_names = {");
    for (int i = 0; i < signature->count; i++)
        if (signature->arguments[i].kind == OPERAND)
            emit("[OPERAND_%c] = \"%s\", ", toupper(signature->arguments[i].field[0]),
                 signature->arguments[i].name);
    emit("[OPERAND_RESULT] = \"result\"}},\n");
}

void emit_traits(void) {
    for_each_routine(emit_traits_of);
}

/* Every lower-case word that is not a function's name is a field of the call. */
static void emit_shape_expression(const char *text) {
    while (*text) {
        int length = (int)strspn(text, "abcdefghijklmnopqrstuvwxyz_");
        bool is_field = length > 0 && text[length] != '(';
        length += length == 0;
        emit("%s%.*s", is_field ? "call->" : "", length, text);
        text += length;
    }
}

static void emit_shapes(const struct signature *signature) {
    emit("ALWAYS_INLINE struct shape %s_shape(const blasmux_call *call, enum operand operand) {\n"
         "    (void)call;\n    switch (operand) {\n",
         signature->routine->name);
    for (int i = 0; i < OPERAND_COUNT; i++) {
        const struct operand_entry *operand = operand_named(signature->routine, OPERAND_NAMES[i]);
        if (operand->access == UNUSED)
            continue;
        emit("    case %d: return used_as(", i);
        emit_shape_expression(operand->shape);
        emit(", %d, %d);\n", operand->access, operand->element);
    }
    emit("    default: return (struct shape){0};\n    }\n}\n");
}

static void emit_condition(const struct signature *signature, const struct argument *argument) {
    const char *field = argument->field;
    switch (argument->kind) {
    case OPTION:
        if (strncmp(field, "trans", strlen("trans")) == 0)
            emit("!is_transpose(call, call->%s)", field);
        else
            emit("!is_%s(call->%s)", field, field);
        break;
    case SIZE:
        emit("call->%s < 0", field);
        if (strcmp(field, "batch.c") == 0)
            emit(" || outputs_overlap(call)");
        break;
    case INCREMENT: emit("call->%s.stride == 0", field); break;
    default:
        emit("call->%s.stride < least_stride(%s_shape(call, OPERAND_%c), call->layout)", field,
             signature->routine->name, toupper(field[0]));
    }
}

/* Level 1 has no invalid arguments. */
static void emit_check(const struct signature *signature) {
    emit("ALWAYS_INLINE struct bad_argument %s_check(const blasmux_call *call) {\n"
         "    (void)call;\n",
         signature->routine->name);
    for (int i = 0; signature->routine->level > 1 && i < signature->count; i++) {
        const struct argument *argument = &signature->arguments[i];
        if (argument->kind == SCALAR || argument->kind == OPERAND)
            continue;
        emit("    if (UNLIKELY(");
        emit_condition(signature, argument);
        emit("))\n        return (struct bad_argument){%d, \"%s\"};\n", i + 1, argument->name);
    }
    emit("    return (struct bad_argument){0};\n}\n\n");
}

static void emit_rules_of(const struct signature *signature) {
    emit_shapes(signature);
    emit_check(signature);
}

void emit_rules(void) {
    for_each_routine(emit_rules_of);
}

static void emit_rule_row(const struct signature *signature) {
    emit("    [%s] = {%s_shape, %s_check},\n", signature->constant, signature->routine->name,
         signature->routine->name);
}

void emit_rule_table(void) {
    for_each_routine(emit_rule_row);
}
