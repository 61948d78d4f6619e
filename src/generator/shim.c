/* Generates the library that `blasmux run` preloads. Each level-3 routine gets one function for
 * each interface, which offers the call to the core or passes it on, and a stub for each of its
 * names. */
#include "generator/bundle.h"
#include "generator/entries.h"
#include "generator/sections.h"

#include <stdio.h>

static bool is_caught(const struct signature *signature) {
    return signature->routine->level == 3 && !has_field(signature, "batch.count", SIZE);
}

static void emit_describer(const struct signature *signature, const char *stem) {
    emit("ALWAYS_INLINE blasmux_call describe_%s(const struct binding *binding, ", stem);
    emit_parameters(signature);
    emit(") {\n    return (blasmux_call){\n");
    emit_fields(signature);
    emit("    };\n}\n");
}

static void emit_offerer(const struct signature *signature, const char *stem) {
    emit("static NEVER_INLINE void offer_%s(", stem);
    emit_parameters(signature);
    emit(",\n    struct name *name, const void *caller) {\n"
         "    const struct binding *binding = binding_for(name, caller);\n"
         "    const blasmux_call call = describe_%s(binding, ",
         stem);
    emit_argument_names(signature);
    emit(");\n    struct loan loan;\n    enum verdict verdict =\n"
         "        is_worth_offering(binding, &call) ? offer(binding, &call, &loan) : "
         "OFFER_INVALID;\n    if (verdict != OFFER_TAKEN)\n        ((void (*)(");
    emit_parameters(signature);
    emit_hidden_lengths(signature, ", size_t");
    emit("))binding->reach.function)(\n            ");
    emit_argument_names(signature);
    emit_hidden_lengths(signature, ", 1");
    emit(");\n    if (verdict == OFFER_DECLINED)\n        note_declined(&call, &loan);\n}\n");
}

/* A small call from a known caller jumps on, just as that caller made it. */
static void emit_stub(struct signature signature, const char *stem, const char *prefix,
                      const char *suffix) {
    signature.prefix = prefix;
    signature.suffix = suffix;
    emit_bundle(&signature);
    emit_bundled_head(&signature);
    emit(" {\n    static struct name name = {\"");
    emit_symbol(&signature);
    emit("\", \"%s\", \"%s\", NULL};\n", prefix, *suffix ? "_64_" : "_");
    emit("    const struct binding *binding = known_binding(&name, __builtin_return_address(0));\n"
         "    if (LIKELY(binding)) {\n    const blasmux_call call = describe_%s(binding, ",
         stem);
    emit_unbundled_names(&signature);
    emit(");\n    if (LIKELY(!is_worth_offering(binding, &call))) {\n    ");
    emit_jump(&signature, &signature, "binding->reach.function");
    emit(";\n    return;\n    }\n    }\n    offer_%s(", stem);
    emit_unbundled_names(&signature);
    emit(", &name, __builtin_return_address(0));\n}\n");
}

static void emit_shim_entry(const struct signature *narrow) {
    if (!is_caught(narrow))
        return;
    struct signature signature = *narrow;
    signature.width = EITHER_WIDTH;
    char stem[2 * WORD_SIZE];
    snprintf(stem, sizeof stem, "%s%s", narrow->interface == CBLAS ? "cblas_" : "", narrow->name);
    emit_describer(&signature, stem);
    emit_offerer(&signature, stem);
    emit_stub(signature, stem, "", "");
    emit_stub(signature, stem, "", WIDE_SUFFIX);
    emit_stub(signature, stem, "scipy_", "");
    emit_stub(signature, stem, "scipy_", WIDE_SUFFIX);
    if (narrow->interface == CBLAS)
        emit_stub(signature, stem, "", REFERENCE_WIDE_SUFFIX);
    emit("\n");
}

void emit_shim_entries(void) {
    for_each_signature(FORTRAN, emit_shim_entry);
    for_each_signature(CBLAS, emit_shim_entry);
}

static void emit_sibling(const struct signature *narrow) {
    if (!is_caught(narrow) || narrow->is_alias || narrow->routine->flags & IN_CORE)
        return;
    struct signature signature = *narrow;
    signature.width = EITHER_WIDTH;
    emit("    case %s * PRECISION_COUNT + %s:\n        ((void (*)(", signature.constant,
         precision_constant(&signature));
    emit_parameters(&signature);
    emit_hidden_lengths(&signature, ", size_t");
    emit("))function)");
    emit_actuals(&signature);
    emit(";\n        break;\n");
}

void emit_shim_siblings(void) {
    for_each_signature(FORTRAN, emit_sibling);
}
