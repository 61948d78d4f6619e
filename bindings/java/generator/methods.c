/* Generates the Java side of the BLAS on host memory: three public methods for each routine, and
 * the one native method that they share. */
#include "java.h"

#include <string.h>

enum style { ARRAYS, ARRAYS_WITH_OFFSETS, DIRECT_BUFFERS };

static void emit_comment(const struct signature *signature, enum style style) {
    static const char *const PLACES[] = {"arrays", "arrays, from offsets", "direct buffers"};
    emit_summary(signature, PLACES[style]);
    if (signature->routine->result.element == OF_INDEX)
        emit(" Counts from 0, and gives -1 for an empty vector.");
    emit(" */\n");
}

static void emit_parameter(const struct signature *signature, const struct argument *argument,
                           enum style style) {
    const char *real = real_type(signature), *name = argument->name;
    if (argument->kind == OPTION)
        emit("String %s", name);
    else if (argument->kind == SCALAR)
        emit("%s %s", is_complex_scalar(signature, argument) ? "Complex" : real, name);
    else if (argument->kind != OPERAND)
        emit("int %s", name);
    else if (style == DIRECT_BUFFERS)
        emit("%sBuffer %s", strcmp(real, "float") == 0 ? "Float" : "Double", name);
    else if (style == ARRAYS)
        emit("%s[] %s", real, name);
    else
        emit("%s[] %s, int offset%s", real, name, name);
}

static void emit_actual(const struct signature *signature, const struct argument *argument,
                        enum style style) {
    const char *name = argument->name;
    const char *cast = strcmp(real_type(signature), "float") == 0 ? "(float) " : "";
    if (argument->kind == OPTION)
        emit("letter(%s, \"%s\")", name, name);
    else if (argument->kind == SCALAR && is_complex_scalar(signature, argument))
        emit("%sgiven(%s, \"%s\").real(), %s%s.imaginary()", cast, name, name, cast, name);
    else if (argument->kind != OPERAND)
        emit("%s", name);
    else if (style == DIRECT_BUFFERS)
        emit("%s(%s, \"%s\"), %s.position(), %s.limit()",
             entry_of(signature, argument)->access == IN ? "readable" : "writable", name, name,
             name, name);
    else
        emit("given(%s, \"%s\"), %s%s, %s.length", name, name, style == ARRAYS ? "0" : "offset",
             style == ARRAYS ? "" : name, name);
}

static void emit_method(const struct signature *signature, enum style style) {
    bool is_pair = has_complex_result(signature);
    emit_comment(signature, style);
    emit("    public %s %s(", is_pair ? "Complex" : result_type(signature), signature->name);
    for (int i = 0; i < signature->count; i++) {
        emit("%s", separator(i));
        emit_parameter(signature, &signature->arguments[i], style);
    }
    emit(") {\n        ");
    if (is_pair)
        emit("double[] result = new double[2];\n        ");
    else if (has_result(signature))
        emit("return ");
    emit("HostCalls.%s(%s", signature->name, style == DIRECT_BUFFERS ? "true" : "false");
    for (int i = 0; i < signature->count; i++) {
        emit("%s", separator(i + 1));
        emit_actual(signature, &signature->arguments[i], style);
    }
    if (is_pair)
        emit(", result);\n        return new Complex(result[0], result[1]");
    emit(");\n    }\n\n");
}

static void emit_methods(const struct signature *signature) {
    for (enum style style = ARRAYS; style <= DIRECT_BUFFERS; style++)
        emit_method(signature, style);
}

void emit_public_methods(void) {
    for_each_signature(FORTRAN, emit_methods);
}

static void emit_native_method(const struct signature *signature) {
    struct parameter parameters[MAX_PARAMETERS];
    int count = native_parameters(signature, parameters);
    emit("    static native %s %s(", native_result(signature), signature->name);
    for (int i = 0; i < count; i++)
        emit("%s%s %s", separator(i), parameters[i].type, parameters[i].name);
    emit(");\n\n");
}

void emit_native_methods(void) {
    for_each_signature(FORTRAN, emit_native_method);
}
