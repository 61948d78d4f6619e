/* How a routine's arguments and value are spelled in Java, and how they cross to C. */
#include "java.h"

#include <stdio.h>

const struct operand_entry *entry_of(const struct signature *signature,
                                     const struct argument *argument) {
    return operand_named(signature->routine, argument->field);
}

const char *native_result(const struct signature *signature) {
    return has_complex_result(signature) ? "void" : result_type(signature);
}

static struct parameter parameter(const char *type, const char *prefix, const char *name) {
    struct parameter made = {.type = type};
    snprintf(made.name, sizeof made.name, "%s%s", prefix, name);
    return made;
}

int native_parameters(const struct signature *signature, struct parameter *parameters) {
    struct parameter *next = parameters;
    *next++ = parameter("boolean", "", "direct");
    for (int i = 0; i < signature->count; i++) {
        const struct argument *argument = &signature->arguments[i];
        switch (argument->kind) {
        case OPTION: *next++ = parameter("byte", "", argument->name); break;
        case SCALAR:
            *next++ = parameter(real_type(signature), "", argument->name);
            if (is_complex_scalar(signature, argument))
                *next++ = parameter(real_type(signature), "imaginary", argument->name);
            break;
        case OPERAND:
            *next++ = parameter("Object", "", argument->name);
            *next++ = parameter("int", "offset", argument->name);
            *next++ = parameter("int", "length", argument->name);
            break;
        default: *next++ = parameter("int", "", argument->name);
        }
    }
    if (has_complex_result(signature))
        *next++ = parameter("Object", "", "result");
    return (int)(next - parameters);
}

const char *separator(int index) {
    return index == 0 ? "" : index % 4 ? ", " : ",\n            ";
}

static void emit_operand_list(const struct signature *signature, const char *verb, bool written) {
    int count = 0;
    for (int i = 0; i < signature->count; i++) {
        const struct argument *argument = &signature->arguments[i];
        if (argument->kind == OPERAND && (entry_of(signature, argument)->access != IN) == written)
            emit("%s {@code %s}", count++ ? "," : verb, argument->name);
    }
    emit("%s", count ? "." : "");
}

void emit_summary(const struct signature *signature, const char *place) {
    emit("    /** Level-%d {@code %s} on %s.", signature->routine->level, signature->name, place);
    emit_operand_list(signature, " Only reads", false);
    emit_operand_list(signature, " Writes", true);
}
