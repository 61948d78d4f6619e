/* Generates the entry points. For Fortran and CBLAS, each is a chain of functions: the exported one
 * jumps to the CPU library or to the back end for small calls, the next does what else the short
 * cut can, and the last takes the general road. Keeping them apart lets the compiler hold in
 * registers the little that each needs. */
#include "generator/entries.h"

#include "generator/bundle.h"
#include "generator/sections.h"

#include <stdio.h>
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

static void emit_description(const struct signature *signature,
                             void (*emit_names)(const struct signature *)) {
    emit("    blasmux_call call = describe_%s(", signature->name);
    emit_names(signature);
    emit(");\n");
}

static void emit_value(const struct signature *signature) {
    bool is_index = signature->routine->result.element == OF_INDEX;
    if (has_result(signature))
        emit("    %s value = 0;\n    call.result.base = &value;\n",
             is_index ? "int64_t" : result_type(signature));
}

static void emit_return(const struct signature *signature) {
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
    emit_description(signature, emit_argument_names);
    emit_value(signature);
    emit("    enter_from_%s(&call, \"%s\", %s);\n",
         signature->interface == CBLAS ? "cblas" : "fortran", signature->name,
         signature->width == WIDE ? "true" : "false");
    emit_return(signature);
    emit("}\n");
}

static bool has_value(const struct signature *signature) {
    return strcmp(return_type(signature), "void") != 0;
}

/* Fortran's integers are passed by address, where a small 64-bit one must read as a 32-bit one. Its
 * matrix copies may be in row-major order, which the short cut never hands to the library. */
static bool can_jump(const struct signature *signature) {
    unsigned flags = signature->routine->flags;
    bool reads_as_narrow = signature->width == NARROW || __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    return !(flags & IN_CORE) &&
           (signature->interface == CBLAS || (reads_as_narrow && !(flags & MATRIX_COPY)));
}

/* To a function of the chain if it has a `stem`, and otherwise to the library's `function`. */
static void emit_leap(const struct signature *signature, const char *stem) {
    struct signature callee = *signature;
    char function[2 * WORD_SIZE] = "function";
    if (stem)
        snprintf(function, sizeof function, "%s_%s", stem, signature->name);
    else
        callee.width = NARROW;
    emit("    %s", has_value(signature) ? "return " : "");
    emit_jump(signature, &callee, function);
    emit(";\n%s", has_value(signature) ? "" : "    return;\n");
}

static void emit_admission(const struct signature *signature) {
    emit("    if (LIKELY(suits_short_cut(&call) && %s!%s_check(&call).position)) {\n",
         signature->width == WIDE ? "fits_32_bits(&call) && " : "", signature->routine->name);
}

/* This test comes before any argument is read, so that each is read only where it is needed. */
static void emit_opening(const struct signature *signature) {
    emit(" {\n    if (LIKELY(short_cut_is_open())) {\n");
    emit_description(signature, emit_unbundled_names);
}

static void emit_work_on_cpu(const struct signature *signature) {
    const struct routine_entry *routine = signature->routine;
    bool is_in_core = routine->flags & IN_CORE;
    emit("    %senter_short_cut(&call);\n", is_in_core ? "" : "bool is_conjugated = ");
    if (routine->level == 3 && !can_jump(signature))
        emit("    if (LIKELY(runs_on_small(&call)))\n        return;\n");
    if (!is_in_core) {
        emit("    if (LIKELY(!is_conjugated && suits_library(&call))) {\n    call_%s(&call);\n",
             signature_of(routine, signature->precision, FORTRAN).name);
        emit_return(signature);
        emit("    }\n");
    }
    if (is_in_core && routine->level == 3) {
        emit("    run_in_core(describe_%s(", signature->name);
        emit_unbundled_names(signature);
        emit("));\n    return;\n");
    } else if (is_in_core || routine->level == 1) {
        emit("    if (runs_in_loop(&call)) {\n");
        emit_return(signature);
        emit("    }\n");
    }
}

static void emit_other_body(const struct signature *signature) {
    const char *routine = signature->routine->name;
    emit_opening(signature);
    emit_value(signature);
    emit_admission(signature);
    emit_work_on_cpu(signature);
    emit("    } else if (!%s_check(&call).position && ends_at_once(&call)) {\n"
         "    if (scales_output(&call))\n"
         "        scale_trivial_output(&call, %s_shape(&call, scaled_operand(&call)));\n",
         routine, routine);
    emit_return(signature);
    emit("    }\n    }\n    %sgeneral_%s(", has_value(signature) ? "return " : "", signature->name);
    emit_unbundled_names(signature);
    emit("%s);\n%s}\n", returns_through_pointer(signature) ? ", result" : "",
         signature->routine->level > 1 ? "    prevent_tail_call();\n" : "");
}

static void emit_small(const struct signature *signature) {
    emit_bundled_helper(signature, "small");
    emit(" {\n");
    emit_description(signature, emit_unbundled_names);
    emit("    to_column_major(&call);\n    run_on_small(&call);\n}\n");
}

/* Each layout has its own copy, in which all that depends on the layout folds away. */
static void emit_attempt(const struct signature *signature, char layout) {
    emit("    if (%s(call.layout == '%c')) {\n", layout == 'C' ? "LIKELY" : "", layout);
    emit_admission(signature);
    emit("    enter_short_cut(&call);\n");
    if (signature->routine->level == 3) {
        emit("    if (small_wins(&call)) {\n");
        emit_leap(signature, "small");
        emit("    }\n");
    }
    emit("    void *function = direct_function(&call, %s);\n"
         "    if (LIKELY(function && suits_library(&call))) {\n",
         signature->interface == CBLAS ? "true" : "false");
    emit_leap(signature, NULL);
    emit("    }\n    }\n    }\n");
}

static void emit_entry(const struct signature *signature) {
    emit_describe(signature);
    emit_general(signature);
    emit_bundle(signature);
    if (!can_jump(signature)) {
        emit_bundled_head(signature);
        emit_other_body(signature);
        return;
    }
    emit_bundled_helper(signature, "other");
    emit_other_body(signature);
    if (signature->routine->level == 3)
        emit_small(signature);
    emit_bundled_head(signature);
    emit_opening(signature);
    emit_attempt(signature, 'C');
    if (has_field(signature, "layout", OPTION)) {
        emit("    else\n");
        emit_attempt(signature, 'R');
    }
    emit("    }\n");
    emit_leap(signature, "other");
    emit("}\n\n");
}

/* The reference library also exports each function as a subroutine, for its own CBLAS. */
static void emit_subroutine(struct signature signature) {
    signature.is_subroutine = true;
    emit("BLASMUX_API void ");
    emit_symbol(&signature);
    emit("(");
    emit_parameters(&signature);
    emit(", %s *result) {\n    *result = general_%s(", result_type(&signature), signature.name);
    emit_argument_names(&signature);
    emit(");\n}\n\n");
}

void emit_entry_point(const struct signature *signature) {
    emit_entry(signature);
    if (signature->interface == FORTRAN && has_result(signature))
        emit_subroutine(*signature);
}

void emit_fortran_entries(void) {
    for_each_signature(FORTRAN, emit_entry_point);
}

void emit_cblas_entries(void) {
    for_each_signature(CBLAS, emit_entry_point);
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
