/* Generates the entry points with 64-bit integers, and the library that offers them under plain
 * names. */
#include "generator/bundle.h"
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

static void emit_wide_entry(const struct signature *narrow) {
    const struct signature signature = widened(narrow, WIDE_SUFFIX);
    emit_entry_point(&signature);
    if (signature.interface != CBLAS)
        return;
    const struct signature other = widened(narrow, REFERENCE_WIDE_SUFFIX);
    emit_bundled_alias(&signature, &other);
}

void emit_fortran64_entries(void) {
    for_each_signature(FORTRAN, emit_wide_entry);
}

void emit_cblas64_entries(void) {
    for_each_signature(CBLAS, emit_wide_entry);
}

static void emit_forwarder(struct signature plain) {
    struct signature suffixed = widened(&plain, WIDE_SUFFIX);
    emit_bundle(&plain);
    emit_bundled_head(&plain);
    emit(" {\n    static core_slot slot;\n    void *function = core_function(&slot, \"");
    emit_symbol(&suffixed);
    emit("\");\n    %s", strcmp(return_type(&plain), "void") ? "return " : "");
    emit_jump(&plain, &plain, "function");
    emit(";\n}\n");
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
