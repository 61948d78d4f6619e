/* Generates the entry points with 64-bit integers, and the library that offers them under plain
 * names. They only describe the call, which keeps them quick to compile. */
#include "generator/entries.h"
#include "generator/sections.h"

#include <string.h>

static struct signature widened(const struct signature *narrow, const char *suffix) {
    struct signature signature = *narrow;
    signature.width = WIDE;
    signature.suffix = suffix;
    return signature;
}

static void for_each_wide_signature(void (*visit)(const struct signature *)) {
    for_each_signature(FORTRAN, visit);
    for_each_signature(CBLAS, visit);
}

/* The reference library also exports each Fortran function as a subroutine. */
static bool has_subroutine(const struct signature *signature) {
    return signature->interface == FORTRAN && has_result(signature);
}

static void emit_wide_prototype(const struct signature *narrow) {
    const struct signature signature = widened(narrow, WIDE_SUFFIX);
    emit("BLASMUX_API ");
    emit_prototype(&signature);
    emit(";\n");
}

void emit_wide_prototypes(void) {
    for_each_wide_signature(emit_wide_prototype);
}

static void emit_wide_body(const struct signature *signature) {
    emit("BLASMUX_API ");
    emit_prototype(signature);
    emit(" {\n    blasmux_call call = {\n");
    emit_fields(signature);
    emit("    };\n");
    emit_value(signature);
    emit("    enter_wide(&call, \"%s\", %s);\n", signature->name,
         signature->interface == CBLAS ? "true" : "false");
    emit_return(signature);
    emit("}\n");
}

static void emit_wide_entry(const struct signature *narrow) {
    struct signature signature = widened(narrow, WIDE_SUFFIX);
    emit_wide_body(&signature);
    if (signature.interface == CBLAS) {
        const struct signature other = widened(narrow, REFERENCE_WIDE_SUFFIX);
        emit("BLASMUX_API ");
        emit_prototype(&other);
        emit("\n    __attribute__((alias(\"");
        emit_symbol(&signature);
        emit("\")));\n");
    }
    signature.is_subroutine = has_subroutine(narrow);
    if (signature.is_subroutine)
        emit_wide_body(&signature);
    emit("\n");
}

void emit_wide_entries(void) {
    for_each_wide_signature(emit_wide_entry);
}

static void emit_forwarder(struct signature plain) {
    struct signature suffixed = widened(&plain, WIDE_SUFFIX);
    emit("BLASMUX_API ");
    emit_prototype(&plain);
    emit(" {\n    static core_slot slot;\n    %s((__typeof__(",
         strcmp(return_type(&plain), "void") ? "return " : "");
    emit_symbol(&plain);
    emit(") *)core_function(&slot, \"");
    emit_symbol(&suffixed);
    emit("\"))(\n        ");
    emit_argument_names(&plain);
    emit("%s);\n}\n", returns_through_pointer(&plain) ? ", result" : "");
}

static void emit_forwarders(const struct signature *narrow) {
    struct signature plain = widened(narrow, "");
    emit_forwarder(plain);
    plain.is_subroutine = has_subroutine(narrow);
    if (plain.is_subroutine)
        emit_forwarder(plain);
}

void emit_wide_forwarders(void) {
    for_each_wide_signature(emit_forwarders);
}
