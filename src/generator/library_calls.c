/* Generates the functions that turn a call description into a call of the CPU library. */
#include "generator/sections.h"
#include "generator/signature.h"

static bool is_in_library(const struct signature *signature) {
    return !signature->is_alias && !(signature->routine->flags & IN_CORE);
}

static void emit_function_type(const struct signature *signature) {
    emit("typedef %s %s_function(", result_type(signature), signature->name);
    emit_parameters(signature);
    for (int i = 0; i < signature->count; i++)
        if (signature->arguments[i].kind == OPTION)
            emit(", size_t");
    emit(");\n");
}

static void emit_actual(const struct signature *signature, const struct argument *argument) {
    const char *field = argument->field;
    const char *real = real_type(signature);
    switch (argument->kind) {
    case OPTION: emit("&(char){call->%s}", field); break;
    case SIZE: emit("&(int){(int)call->%s}", field); break;
    case SCALAR:
        if (is_complex_scalar(signature, argument))
            emit("(%s[]){(%s)call->%s.re, (%s)call->%s.im}", real, real, field, real, field);
        else
            emit("&(%s){(%s)call->%s.re}", real, real, field);
        break;
    case OPERAND: emit("address_of(call->%s, call->precision)", field); break;
    default: emit("&(int){(int)call->%s.stride}", field);
    }
}

static void emit_library_call(const struct signature *signature) {
    if (!is_in_library(signature))
        return;
    emit_function_type(signature);
    emit("ALWAYS_INLINE void call_%s(const blasmux_call *call) {\n    ", signature->name);
    if (has_result(signature))
        emit("*(%s *)call->result.base = ",
             signature->routine->result.element == OF_INDEX ? "int64_t" : result_type(signature));
    emit("((%s_function *)library_function(call))(", signature->name);
    for (int i = 0; i < signature->count; i++) {
        emit("%s\n        ", i ? "," : "");
        emit_actual(signature, &signature->arguments[i]);
    }
    for (int i = 0; i < signature->count; i++)
        if (signature->arguments[i].kind == OPTION)
            emit(", 1");
    emit(");\n}\n\n");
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
