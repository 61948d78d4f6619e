/* The pieces from which every kind of entry point is generated. */
#ifndef GENERATOR_ENTRIES_H
#define GENERATOR_ENTRIES_H

#include "generator/signature.h"

/* entries.c: the initialisers that describe a call, the variable that receives its result, and the
 * statement that returns it. */
void emit_fields(const struct signature *signature);
void emit_value(const struct signature *signature);
void emit_return(const struct signature *signature);

/* library_calls.c: the argument list of a Fortran call, taken from a description. */
void emit_actuals(const struct signature *signature);

#endif
