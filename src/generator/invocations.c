/* Generates what the command knows of each routine: the names of its arguments, and a typed call of
 * it through each public interface. */
#include "generator/sections.h"
#include "generator/signature.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* In the order of enum entrance. */
static const struct {
    enum interface interface;
    enum width width;
    const char *prefix;
} ENTRANCES[] = {{FORTRAN, NARROW, "fortran"},
                 {CBLAS, NARROW, "c"},
                 {BUFFERS, NARROW, "buffer"},
                 {FORTRAN, WIDE, "fortran64"},
                 {CBLAS, WIDE, "c64"}};

enum { ENTRANCE_COUNT = sizeof ENTRANCES / sizeof *ENTRANCES };

static void emit_integer(const struct signature *signature, const char *field, const char *member) {
    const char *type = integer_type(signature);
    if (signature->interface == FORTRAN)
        emit("&(%s){(%s)call->%s%s}", type, type, field, member);
    else
        emit("(%s)call->%s%s", type, field, member);
}

static void emit_value_of(const struct signature *signature, const struct argument *argument) {
    const char *field = argument->field;
    bool is_fortran = signature->interface == FORTRAN;
    if (argument->kind == OPTION && is_fortran)
        emit("&call->%s", field);
    else if (argument->kind == OPTION)
        emit("%s_code(call->%s)", field[0] == 't' ? "transpose" : field, field);
    else if (argument->kind == SCALAR && (is_fortran || is_complex_scalar(signature, argument)))
        emit("(const void *)&invocation->%s", field);
    else if (argument->kind == SCALAR)
        emit("(%s)call->%s.re", real_type(signature), field);
    else if (argument->kind == OPERAND)
        emit("call->%s.base%s", field, signature->interface == BUFFERS ? ", 0" : "");
    else
        emit_integer(signature, field, argument->kind == SIZE ? "" : ".stride");
}

static void emit_callee(const struct signature *signature) {
    if (signature->interface == BUFFERS) {
        emit("return ((__typeof__(blasmux_%s) *)", signature->name);
        return;
    }
    if (signature->routine->result.element == OF_INDEX)
        emit("*(int64_t *)call->result.base = %d + (int)", signature->interface == CBLAS);
    else if (has_result(signature) && !returns_through_pointer(signature))
        emit("*(%s *)call->result.base = ", result_type(signature));
    emit("((%s (*)(", return_type(signature));
    emit_parameters(signature);
    emit_hidden_lengths(signature, ", size_t");
    emit("%s))", returns_through_pointer(signature) ? ", void *" : "");
}

static void emit_invoker(const struct signature *signature, const char *prefix) {
    bool is_on_buffers = signature->interface == BUFFERS;
    emit("static blasmux_status %s_%s(const struct invocation *invocation) {\n"
         "    const blasmux_call *call = &invocation->call;\n    ",
         prefix, signature->name);
    emit_callee(signature);
    emit("invocation->function)(%s", is_on_buffers ? "invocation->queue, " : "");
    for (int i = 0; i < signature->count; i++) {
        emit("%s\n        ", i ? "," : "");
        emit_value_of(signature, &signature->arguments[i]);
    }
    emit_hidden_lengths(signature, ", 1");
    if (returns_through_pointer(signature) || (is_on_buffers && has_result(signature)))
        emit(", call->result.base%s", is_on_buffers ? ", 0" : "");
    emit(");\n%s}\n\n", is_on_buffers ? "" : "    return BLASMUX_OK;\n");
}

static void emit_invokers_of(const struct signature *usual) {
    for (int i = 0; !usual->is_alias && i < ENTRANCE_COUNT; i++) {
        struct signature signature =
            signature_of(usual->routine, usual->precision, ENTRANCES[i].interface);
        signature.width = ENTRANCES[i].width;
        emit_invoker(&signature, ENTRANCES[i].prefix);
    }
}

void emit_invokers(void) {
    for_each_signature(FORTRAN, emit_invokers_of);
}

/* At level 2, k is the width of a band. */
static bool is_main_size(const struct signature *signature, const struct argument *argument) {
    return argument->kind == SIZE && strlen(argument->field) == 1 &&
           (argument->field[0] != 'k' || signature->routine->level == 3);
}

static void emit_argument_name(const struct signature *signature, const struct argument *argument) {
    static const char *const LISTS[] = {[OPTION] = "options[OPTION",
                                        [SIZE] = "counts[COUNT",
                                        [SCALAR] = "scalars[SCALAR",
                                        [LEADING_DIMENSION] = "strides[OPERAND",
                                        [INCREMENT] = "strides[OPERAND"};
    bool is_step = strchr(argument->field, '.') && strcmp(argument->field, "batch.count") != 0;
    if (argument->kind == OPERAND || is_step || is_main_size(signature, argument))
        return;
    emit("        .%s_", LISTS[argument->kind]);
    for (const char *letter = argument->field; *letter && *letter != '.'; letter++)
        emit("%c", toupper(*letter));
    emit("] = \"%s\",\n", argument->name);
}

static void emit_description_of(const struct routine_entry *routine) {
    struct signature signature = signature_of(routine, routine->precisions[0], CBLAS);
    emit("    [%s] = {.stem = \"%s\", .id = %s, .sizes = \"", signature.constant, routine->name,
         signature.constant);
    for (int i = 0; i < signature.count; i++)
        emit("%s",
             is_main_size(&signature, &signature.arguments[i]) ? signature.arguments[i].field : "");
    emit("\",\n");
    for (int i = 0; i < signature.count; i++)
        emit_argument_name(&signature, &signature.arguments[i]);
    for (const char *letter = routine->precisions; *letter; letter++) {
        struct signature typed = signature_of(routine, *letter, FORTRAN);
        emit("        .invokers[%s] = {", precision_constant(&typed));
        for (int i = 0; i < ENTRANCE_COUNT; i++)
            emit("%s_%s, ", ENTRANCES[i].prefix, typed.name);
        emit("},\n");
    }
    emit("    },\n");
}

void emit_descriptions(void) {
    for (size_t i = 0; i < ROUTINE_TABLE_SIZE; i++)
        emit_description_of(&ROUTINE_TABLE[i]);
}
