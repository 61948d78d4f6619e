/* The sections of the Java binding's templates, and the Java view of a signature. */
#ifndef JAVA_GENERATOR_JAVA_H
#define JAVA_GENERATOR_JAVA_H

#include "generator/signature.h"

/* methods.c */
void emit_public_methods(void);
void emit_native_methods(void);

/* device_methods.c */
void emit_device_methods(void);
void emit_device_calls(void);

/* glue.c */
void emit_glue_functions(void);
void emit_glue_table(void);
void emit_wanted_names(void);
void emit_exported_names(void);

/* types.c */
const struct operand_entry *entry_of(const struct signature *signature,
                                     const struct argument *argument);
/* What goes before the argument at `index`. */
const char *separator(int index);
/* Opens a method's Javadoc comment. */
void emit_summary(const struct signature *signature, const char *place);
/* The primitive type that a native method returns. */
const char *native_result(const struct signature *signature);

struct parameter {
    const char *type; /* as Java spells it */
    char name[2 * WORD_SIZE];
};

/* Three for each operand or two for each scalar, the kind of memory and room for a result. */
enum { MAX_PARAMETERS = 3 * MAX_ARGUMENTS };

/* The parameters of a routine's native method, which Java and C must agree on. Returns the count.
 */
int native_parameters(const struct signature *signature, struct parameter *parameters);

#endif
