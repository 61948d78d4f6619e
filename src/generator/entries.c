/* Generates the entry points. For Fortran and CBLAS, each is three functions: one describes the
 * call, one takes the general road, and the exported one tries the short cut first. Keeping the
 * general road apart lets the compiler hold the description of a small call in registers. */
#include "generator/entries.h"

#include "generator/sections.h"

#include <string.h>

static void emit_declaration(const struct signature *signature) {
    emit("BLASMUX_API ");
    emit_prototype(signature);
    emit(";\n");
}

void emit_fortran_prototypes(void) {
    for_each_signature(FORTRAN, emit_declaration);
}

void emit_cblas_prototypes(void) {
    for_each_signature(CBLAS, emit_declaration);
}

static void emit_integer(const struct signature *signature, const char *name) {
    bool is_fortran = signature->interface == FORTRAN;
    if (signature->width == EITHER_WIDTH)
        emit(" = %s_integer(binding, %s)", is_fortran ? "fortran" : "cblas", name);
    else
        emit(" = %s%s", is_fortran ? "*" : "", name);
}

static void emit_field(const struct signature *signature, const struct argument *argument) {
    const char *name = argument->name;
    const char *field = argument->field;
    const char *star = signature->interface == FORTRAN ? "*" : "";
    if (argument->kind == OPTION && signature->interface == FORTRAN)
        emit(".%s = fortran_option(%s)", field, name);
    else if (argument->kind == OPTION)
        emit(".%s = cblas_%s(%s)", field, field[0] == 't' ? "transpose" : field, name);
    else if (argument->kind == SIZE)
        emit(".%s", field);
    else if (argument->kind == SCALAR && is_complex_scalar(signature, argument))
        emit(".%s = load_scalar(%s, %s)", field, precision_constant(signature), name);
    else if (argument->kind == SCALAR)
        emit(".%s.re = %s%s", field, star, name);
    else if (argument->kind == OPERAND && signature->interface == BUFFERS)
        emit(".%s.base = (void *)%s, .%s.offset = %s_offset", field, name, field, name);
    else if (argument->kind == OPERAND)
        emit(".%s.base = (void *)%s", field, name);
    else
        emit(".%s.stride", field);
    if (argument->kind == SIZE || argument->kind == LEADING_DIMENSION ||
        argument->kind == INCREMENT)
        emit_integer(signature, name);
}

void emit_fields(const struct signature *signature) {
    emit("        .routine = %s,\n        .precision = %s,\n", signature->constant,
         precision_constant(signature));
    if (!has_field(signature, "layout", OPTION))
        emit("        .layout = 'C',\n");
    if (signature->routine->b.access != UNUSED && !has_field(signature, "b", OPERAND))
        emit("        .b.base = a,%s\n",
             signature->interface == BUFFERS ? " .b.offset = a_offset," : "");
    for (int i = 0; i < signature->count; i++) {
        emit("        ");
        emit_field(signature, &signature->arguments[i]);
        emit(",\n");
    }
}

static void emit_describe(const struct signature *signature) {
    emit("ALWAYS_INLINE blasmux_call describe_%s(", signature->name);
    emit_parameters(signature);
    emit(") {\n    return (blasmux_call){\n");
    emit_fields(signature);
    emit("    };\n}\n");
}

static void emit_description(const struct signature *signature) {
    emit("    blasmux_call call = describe_%s(", signature->name);
    emit_argument_names(signature);
    emit(");\n");
}

void emit_value(const struct signature *signature) {
    bool is_index = signature->routine->result.element == OF_INDEX;
    if (has_result(signature))
        emit("    %s value = 0;\n    call.result.base = &value;\n",
             is_index ? "int64_t" : result_type(signature));
}

void emit_return(const struct signature *signature) {
    bool is_index = signature->routine->result.element == OF_INDEX;
    if (!has_result(signature))
        emit("    return;\n");
    else if (returns_through_pointer(signature))
        emit("    memcpy(result, &value, sizeof value);\n    return;\n");
    else if (is_index && signature->interface == CBLAS)
        emit("    return cblas_index(value);\n");
    else
        emit("    return (%s)value;\n", result_type(signature));
}

static void emit_general(const struct signature *signature) {
    emit("static NEVER_INLINE %s general_%s(", return_type(signature), signature->name);
    emit_parameters(signature);
    emit("%s) {\n", returns_through_pointer(signature) ? ", void *result" : "");
    emit_description(signature);
    emit_value(signature);
    emit("    enter_from_%s(&call, \"%s\");\n", signature->interface == CBLAS ? "cblas" : "fortran",
         signature->name);
    emit_return(signature);
    emit("}\n");
}

/* A Fortran caller's own pointers go straight on, with the hidden lengths of the options. */
static void emit_pass_through(const struct signature *signature, const char *own_name) {
    emit("    %s((%s_function *)library_function(&call))(", has_result(signature) ? "return " : "",
         own_name);
    emit_argument_names(signature);
    emit_hidden_lengths(signature, ", 1");
    emit(");\n%s", has_result(signature) ? "" : "    return;\n");
}

static void emit_short_cut(const struct signature *signature) {
    struct signature own = signature_of(signature->routine, signature->precision, FORTRAN);
    bool in_core = signature->routine->flags & IN_CORE;
    if (signature->routine->level == 3)
        emit("    if (LIKELY(runs_on_small(&call)))\n        return;\n");
    if (signature->interface == FORTRAN && !in_core && !(signature->routine->flags & MATRIX_COPY)) {
        emit_pass_through(signature, own.name);
        return;
    }
    emit_value(signature);
    if (in_core)
        emit(signature->routine->level == 3 ? "    run_in_core(call);\n" : "    cpu_run(&call);\n");
    else
        emit("    call_%s(&call);\n", own.name);
    emit_return(signature);
}

/* Each layout has its own copy, in which all that depends on the layout folds away. */
static void emit_attempt(const struct signature *signature, char layout) {
    emit("    if (%s(call.layout == '%c')) {\n", layout == 'C' ? "LIKELY" : "", layout);
    emit("    if (LIKELY(suits_short_cut(&call) && !%s_check(&call).position &&\n"
         "               enters_short_cut(&call))) {\n",
         signature->routine->name);
    emit_short_cut(signature);
    emit("    }\n    }\n");
}

static void emit_entry(const struct signature *signature) {
    emit_describe(signature);
    emit_general(signature);
    emit_prototype(signature);
    emit(" {\n");
    emit_description(signature);
    emit_attempt(signature, 'C');
    if (has_field(signature, "layout", OPTION)) {
        emit("    else\n");
        emit_attempt(signature, 'R');
    }
    emit("    %sgeneral_%s(", strcmp(return_type(signature), "void") ? "return " : "",
         signature->name);
    emit_argument_names(signature);
    emit("%s);\n%s}\n\n", returns_through_pointer(signature) ? ", result" : "",
         signature->routine->level > 1 ? "    prevent_tail_call();\n" : "");
}

/* The reference library also exports each function as a subroutine, for its own CBLAS. */
static void emit_subroutine(const struct signature *signature) {
    if (!has_result(signature))
        return;
    emit("BLASMUX_API void %ssub_(", signature->name);
    emit_parameters(signature);
    emit(", %s *result) {\n    *result = general_%s(", result_type(signature), signature->name);
    emit_argument_names(signature);
    emit(");\n}\n\n");
}

void emit_fortran_entries(void) {
    for_each_signature(FORTRAN, emit_entry);
    for_each_signature(FORTRAN, emit_subroutine);
}

void emit_cblas_entries(void) {
    for_each_signature(CBLAS, emit_entry);
}

void emit_buffer_prototypes(void) {
    for_each_signature(BUFFERS, emit_declaration);
}

static void emit_buffer_entry(const struct signature *signature) {
    emit_prototype(signature);
    emit(" {\n");
    for (const struct argument *argument = signature->arguments;
         argument < signature->arguments + signature->count; argument++)
        if (argument->kind == SCALAR && is_complex_scalar(signature, argument))
            emit("    if (!%s)\n        return refuse_null(\"blasmux_%s\", \"%s\");\n",
                 argument->name, signature->name, argument->name);
    emit("    return run_on_buffers(queue, &(blasmux_call){\n");
    emit_fields(signature);
    if (has_result(signature))
        emit("        .result = {result, result_offset, 0},\n");
    emit("    });\n}\n\n");
}

void emit_buffer_entries(void) {
    for_each_signature(BUFFERS, emit_buffer_entry);
}
