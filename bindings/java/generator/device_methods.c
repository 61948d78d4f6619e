/* Generates the BLAS on device buffers: two public methods for each routine, and the declaration by
 * which JNA maps its C function. */
#include "java.h"

#include <string.h>

static bool is_single(const struct signature *signature) {
    return strcmp(real_type(signature), "float") == 0;
}

static const char *buffer_type(const struct signature *signature, enum element element) {
    if (element == OF_INDEX)
        return "Longs";
    if (element == OF_PRECISION && strchr("cz", signature->precision))
        return is_single(signature) ? "ComplexFloats" : "ComplexDoubles";
    return is_single(signature) && element != OF_DOUBLE ? "Floats" : "Doubles";
}

/* A function's value goes to one more buffer. */
static struct signature with_result(const struct signature *signature) {
    struct signature whole = *signature;
    if (has_result(signature))
        whole.arguments[whole.count++] = (struct argument){"result", "result", OPERAND};
    return whole;
}

static void emit_parameter(const struct signature *signature, const struct argument *argument,
                           bool has_offsets) {
    const char *name = argument->name;
    if (argument->kind == OPTION)
        emit("String %s", name);
    else if (argument->kind == SCALAR)
        emit("%s %s", is_complex_scalar(signature, argument) ? "Complex" : real_type(signature),
             name);
    else if (argument->kind == OPERAND)
        emit("DeviceBuffer.%s %s%s%s",
             buffer_type(signature, entry_of(signature, argument)->element), name,
             has_offsets ? ", long offset" : "", has_offsets ? name : "");
    else
        emit("long %s", name);
}

static void emit_actual(const struct signature *signature, const struct argument *argument,
                        bool has_offsets) {
    const char *name = argument->name;
    if (argument->kind == OPTION)
        emit("%s(letter(%s, \"%s\"))", argument->field[0] == 't' ? "transpose" : argument->field,
             name, name);
    else if (argument->kind == SCALAR && is_complex_scalar(signature, argument))
        emit("%ss(given(%s, \"%s\"))", real_type(signature), name, name);
    else if (argument->kind == OPERAND)
        emit("use.of(%s, \"%s\"), %s%s", name, name, has_offsets ? "offset" : "0",
             has_offsets ? name : "");
    else
        emit("%s", name);
}

static void emit_method(const struct signature *signature, bool has_offsets) {
    emit_summary(signature, has_offsets ? "device buffers, from offsets" : "device buffers");
    emit(" */\n    public void %s(", signature->name);
    for (int i = 0; i < signature->count; i++) {
        emit("%s", separator(i));
        emit_parameter(signature, &signature->arguments[i], has_offsets);
    }
    emit(") {\n        try (Use use = new Use()) {\n"
         "            Core.check(DeviceCalls.blasmux_%s(use.of(queue, \"queue\")",
         signature->name);
    for (int i = 0; i < signature->count; i++) {
        emit("%s", separator(i + 1));
        emit_actual(signature, &signature->arguments[i], has_offsets);
    }
    emit("));\n        }\n    }\n\n");
}

static void emit_methods(const struct signature *signature) {
    const struct signature whole = with_result(signature);
    emit_method(&whole, false);
    emit_method(&whole, true);
}

void emit_device_methods(void) {
    for_each_signature(BUFFERS, emit_methods);
}

static void emit_call(const struct signature *signature) {
    const struct signature whole = with_result(signature);
    emit("    static native int blasmux_%s(Pointer queue", whole.name);
    for (int i = 0; i < whole.count; i++) {
        const struct argument *argument = &whole.arguments[i];
        emit("%s", separator(i + 1));
        if (argument->kind == SCALAR)
            emit("%s%s ", real_type(&whole), is_complex_scalar(&whole, argument) ? "[]" : "");
        else if (argument->kind == OPERAND)
            emit("Pointer %s, long offset", argument->name);
        else
            emit(argument->kind == OPTION ? "int " : "long ");
        emit("%s", argument->name);
    }
    emit(");\n\n");
}

void emit_device_calls(void) {
    for_each_signature(BUFFERS, emit_call);
}
