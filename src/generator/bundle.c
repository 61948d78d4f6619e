/* Follows the System V convention for x86-64: six registers for integers and pointers, others for
 * every floating-point value that a BLAS routine has, and 8 bytes of stack for each of the rest. */
#include "generator/bundle.h"

#if defined __x86_64__ && defined __LP64__
enum { REGISTERS = 6 };
#else
enum { REGISTERS = MAX_ARGUMENTS };
#endif

static bool takes_integer_register(const struct signature *signature, int index) {
    const struct argument *argument = &signature->arguments[index];
    return argument->kind != SCALAR || signature->interface == FORTRAN ||
           is_complex_scalar(signature, argument);
}

static bool is_bundled(const struct signature *signature, int index) {
    int earlier = 0;
    for (int i = 0; i < index; i++)
        earlier += takes_integer_register(signature, i);
    return earlier >= REGISTERS && takes_integer_register(signature, index);
}

static bool has_bundle(const struct signature *signature) {
    for (int i = 0; i < signature->count; i++)
        if (is_bundled(signature, i))
            return true;
    return false;
}

static void emit_type(const struct signature *signature) {
    emit("struct rest_of_");
    emit_symbol(signature);
}

void emit_bundle(const struct signature *signature) {
    if (!has_bundle(signature))
        return;
    emit_type(signature);
    emit(" {\n");
    for (int i = 0; i < signature->count; i++) {
        if (!is_bundled(signature, i))
            continue;
        emit("    _Alignas(8) ");
        emit_c_parameter(signature, &signature->arguments[i]);
        emit(";\n");
    }
    emit("};\n");
}

/* No routine that returns through a pointer has arguments on the stack. */
static void emit_list(const struct signature *signature, const struct signature *typed) {
    for (int i = 0; i < signature->count; i++) {
        if (is_bundled(signature, i))
            continue;
        emit("%s", i ? ", " : "(");
        if (typed)
            emit_c_parameter(typed, &typed->arguments[i]);
        else
            emit("%s", signature->arguments[i].name);
    }
    if (has_bundle(signature)) {
        emit(", ");
        if (typed)
            emit_type(signature);
        emit(" rest");
    }
    emit("%s)", !returns_through_pointer(signature) ? "" : typed ? ", void *result" : ", result");
}

static void emit_prototype_as(const struct signature *signature, const struct signature *named) {
    emit("%s entry_", return_type(signature));
    emit_symbol(named);
    emit_list(signature, signature);
}

static void emit_declaration_as(const struct signature *signature, const struct signature *named) {
    emit("BLASMUX_API ");
    emit_prototype_as(signature, named);
    emit("\n    __asm__(\"");
    emit_symbol(named);
    emit("\")");
}

void emit_bundled_head(const struct signature *signature) {
    emit_declaration_as(signature, signature);
    emit(";\n");
    emit_prototype_as(signature, signature);
}

void emit_bundled_helper(const struct signature *signature, const char *stem) {
    emit("static NEVER_INLINE %s %s_%s", return_type(signature), stem, signature->name);
    emit_list(signature, signature);
}

void emit_bundled_alias(const struct signature *signature, const struct signature *other) {
    emit_declaration_as(signature, other);
    emit(" __attribute__((alias(\"");
    emit_symbol(signature);
    emit("\")));\n\n");
}

void emit_unbundled_names(const struct signature *signature) {
    for (int i = 0; i < signature->count; i++)
        emit("%s%s%s", i ? ", " : "", is_bundled(signature, i) ? "rest." : "",
             signature->arguments[i].name);
}

void emit_jump(const struct signature *signature, const struct signature *callee,
               const char *function) {
    emit("((%s (*)", return_type(callee));
    emit_list(signature, signature->interface == FORTRAN ? signature : callee);
    emit(")%s)", function);
    emit_list(signature, NULL);
}
