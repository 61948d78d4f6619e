/* Generates the functions that turn a call description into a call of the CPU library. */
#include "generator/entries.h"
#include "generator/sections.h"

static bool is_in_library(const struct signature *signature) {
    return !signature->is_alias && !(signature->routine->flags & IN_CORE);
}

static void emit_function_type(const struct signature *signature) {
    emit("typedef %s %s_function(", result_type(signature), signature->name);
    emit_parameters(signature);
    emit_hidden_lengths(signature, ", size_t");
    emit(");\n");
}

static void emit_integer(const struct signature *signature, const char *field, const char *member) {
    if (signature->width == EITHER_WIDTH)
        emit("is_wide ? (const void *)&call->%s%s : ", field, member);
    emit("&(int){(int)call->%s%s}", field, member);
}

static void emit_actual(const struct signature *signature, const struct argument *argument) {
    const char *field = argument->field;
    const char *real = real_type(signature);
    switch (argument->kind) {
    case OPTION: emit("&(char){call->%s}", field); break;
    case SIZE: emit_integer(signature, field, ""); break;
    case SCALAR:
        if (is_complex_scalar(signature, argument))
            emit("(%s[]){(%s)call->%s.re, (%s)call->%s.im}", real, real, field, real, field);
        else
            emit("&(%s){(%s)call->%s.re}", real, real, field);
        break;
    case OPERAND: emit("address_of(call->%s, call->precision)", field); break;
    default: emit_integer(signature, field, ".stride");
    }
}

void emit_actuals(const struct signature *signature) {
    for (int i = 0; i < signature->count; i++) {
        emit("%s\n        ", i ? "," : "(");
        emit_actual(signature, &signature->arguments[i]);
    }
    emit_hidden_lengths(signature, ", 1");
    emit(")");
}

static void emit_library_call(const struct signature *signature) {
    if (!is_in_library(signature))
        return;
    emit_function_type(signature);
    emit("ALWAYS_INLINE void call_%s(const blasmux_call *call) {\n    ", signature->name);
    if (has_result(signature))
        emit("*(%s *)call->result.base = ",
             signature->routine->result.element == OF_INDEX ? "int64_t" : result_type(signature));
    emit("((%s_function *)library_function(call))", signature->name);
    emit_actuals(signature);
    emit(";\n}\n\n");
}

void emit_library_calls(void) {
    for_each_signature(FORTRAN, emit_library_call);
}

static void emit_library_row(const struct signature *signature) {
    if (is_in_library(signature))
        emit("    [%s][%s] = call_%s,\n", signature->constant, precision_constant(signature),
             signature->name);
}

void emit_library_table(void) {
    for_each_signature(FORTRAN, emit_library_row);
}
