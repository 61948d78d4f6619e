/* Generates the C side of the native methods. Like the other entry points, the registered function
 * tries the short cut, and leaves the general road to another. */
#include "java.h"

#include <ctype.h>
#include <string.h>

static bool is_object(const struct parameter *parameter) {
    return strcmp(parameter->type, "Object") == 0;
}

static void emit_list(const struct signature *signature, bool with_types) {
    struct parameter parameters[MAX_PARAMETERS];
    int count = native_parameters(signature, parameters);
    emit("(%senv, %sowner", with_types ? "JNIEnv *" : "", with_types ? "jclass " : "");
    for (const struct parameter *next = parameters; next < parameters + count; next++) {
        emit(", ");
        if (with_types)
            emit("j%s ", is_object(next) ? "object" : next->type);
        emit("%s", next->name);
    }
    emit(")");
}

static void emit_field(const struct signature *signature, const struct argument *argument) {
    const char *name = argument->name, *field = argument->field;
    if (argument->kind == SCALAR && is_complex_scalar(signature, argument))
        emit("        .%s = {%s, imaginary%s},\n", field, name, name);
    else if (argument->kind == SCALAR)
        emit("        .%s.re = %s,\n", field, name);
    else if (argument->kind == OPTION || argument->kind == SIZE)
        emit("        .%s = %s,\n", field, name);
    else if (argument->kind != OPERAND)
        emit("        .%s.stride = %s,\n", field, name);
}

/* An operand that is no argument lies in the memory of a. */
static const char *lender_of(const struct signature *signature, const char *field) {
    for (int i = 0; i < signature->count; i++)
        if (signature->arguments[i].kind == OPERAND &&
            !strcmp(signature->arguments[i].field, field))
            return signature->arguments[i].name;
    return "a";
}

static void for_each_operand(const struct signature *signature,
                             void (*visit)(const struct signature *, const char *field)) {
    for (int i = 0; i < OPERAND_COUNT - 1; i++)
        if (operand_named(signature->routine, OPERAND_NAMES[i])->access != UNUSED)
            visit(signature, OPERAND_NAMES[i]);
}

static void emit_loan(const struct signature *signature, const char *field) {
    const char *name = lender_of(signature, field);
    emit("    struct loan loan_%s = {\"%s\", OPERAND_%c, %s, offset%s, length%s, NULL};\n", field,
         name, toupper(*field), name, name, name);
}

static void emit_description(const struct signature *signature) {
    emit("    blasmux_call call = {\n        .routine = %s,\n        .precision = %s,\n",
         signature->constant, precision_constant(signature));
    if (!has_field(signature, "layout", OPTION))
        emit("        .layout = 'C',\n");
    for (int i = 0; i < signature->count; i++)
        emit_field(signature, &signature->arguments[i]);
    emit("    };\n");
    for_each_operand(signature, emit_loan);
    if (has_result(signature))
        emit("    %s value = 0;\n    call.result.base = &value;\n",
             signature->routine->result.element == OF_INDEX ? "int64_t" : result_type(signature));
}

static void emit_return(const struct signature *signature) {
    if (has_complex_result(signature))
        emit("    return_complex(env, result, value);\n");
    else if (signature->routine->result.element == OF_INDEX)
        emit("    return (jint)(value - 1);\n");
    else if (has_result(signature))
        emit("    return value;\n");
}

static void emit_head(const struct signature *signature, const char *qualifier,
                      const char *prefix) {
    emit("static %s%s %s_%s", qualifier, native_result(signature), prefix, signature->name);
    emit_list(signature, true);
    emit(" {\n");
    emit_description(signature);
}

static void emit_listed(const struct signature *signature, const char *field) {
    (void)signature;
    emit("loan_%s, ", field);
}

static void emit_general(const struct signature *signature) {
    emit_head(signature, "NEVER_INLINE ", "general");
    emit("    struct loan list[] = {");
    for_each_operand(signature, emit_listed);
    emit("};\n    run_call(&(struct loans){env, owner, direct, COUNT_OF(list), list}, &call);\n");
    emit_return(signature);
    emit("}\n");
}

static void emit_fits(const struct signature *signature, const char *field) {
    emit(" &&\n        is_brief_loan(&loan_%s, &call, %s_shape(&call, OPERAND_%c), call.%s.stride)",
         field, signature->routine->name, toupper(*field), field);
}

static void emit_borrow(const struct signature *signature, const char *field) {
    (void)signature;
    emit("    is_lent = is_lent && borrow(env, direct, &loan_%s, call.precision, &call.%s);\n",
         field, field);
}

static void emit_give_back(const struct signature *signature, const char *field) {
    emit("    give_back(env, direct, &loan_%s, %d);\n", field,
         operand_named(signature->routine, field)->access);
}

static void emit_short_cut(const struct signature *signature) {
    emit("    unsigned collections = collections_so_far();\n    bool is_lent = true;\n");
    for_each_operand(signature, emit_borrow);
    emit("    if (LIKELY(is_lent) && !runs_on_small(&call))\n");
    if (signature->routine->flags & IN_CORE)
        emit("        run_in_core(call);\n");
    else
        emit("        call_%s(&call);\n",
             signature_of(signature->routine, signature->precision, FORTRAN).name);
    for_each_operand(signature, emit_give_back);
    emit("    if (!direct)\n        note_unpinned(collections);\n    if (LIKELY(is_lent)) {\n");
    emit_return(signature);
    emit("%s    }\n", strcmp(native_result(signature), "void") ? "" : "    return;\n");
}

static void emit_functions(const struct signature *signature) {
    emit_general(signature);
    emit_head(signature, "", "java");
    emit("    if (LIKELY(short_cut_is_open() && suits_short_cut(&call) && "
         "!%s_check(&call).position &&\n"
         "        call.layout == 'C' && (direct || may_pin())",
         signature->routine->name);
    for_each_operand(signature, emit_fits);
    emit("%s)) {\n    enter_short_cut(&call);\n",
         signature->routine->flags & IN_CORE ? "" : " &&\n        suits_library(&call)");
    emit_short_cut(signature);
    emit("    }\n    %sgeneral_%s", strcmp(native_result(signature), "void") ? "return " : "",
         signature->name);
    emit_list(signature, false);
    emit(";\n}\n\n");
}

void emit_glue_functions(void) {
    for_each_signature(FORTRAN, emit_functions);
}

static void emit_descriptor(const char *type) {
    if (strcmp(type, "Object") == 0)
        emit("Ljava/lang/Object;");
    else
        emit("%c", strcmp(type, "boolean") == 0 ? 'Z' : toupper(*type));
}

static void emit_row(const struct signature *signature) {
    struct parameter parameters[MAX_PARAMETERS];
    int count = native_parameters(signature, parameters);
    emit("    {\"%s\", \"(", signature->name);
    for (int i = 0; i < count; i++)
        emit_descriptor(parameters[i].type);
    emit(")");
    emit_descriptor(native_result(signature));
    emit("\", java_%s},\n", signature->name);
}

void emit_glue_table(void) {
    for_each_signature(FORTRAN, emit_row);
}

static bool is_bundled(const struct signature *signature) {
    return !signature->is_alias && !(signature->routine->flags & IN_CORE);
}

static void emit_wanted(const struct signature *signature) {
    if (is_bundled(signature))
        emit("    %s_\n", signature->name);
}

static void emit_exported(const struct signature *signature) {
    if (is_bundled(signature))
        emit("        %s_;\n", signature->name);
}

void emit_wanted_names(void) {
    for_each_signature(FORTRAN, emit_wanted);
}

void emit_exported_names(void) {
    for_each_signature(FORTRAN, emit_exported);
}
