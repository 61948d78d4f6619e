/* The pieces from which every kind of entry point is generated. */
#ifndef GENERATOR_ENTRIES_H
#define GENERATOR_ENTRIES_H

#include "generator/signature.h"

/* entries.c: the initialisers that describe a call, and a whole Fortran or CBLAS entry point. */
void emit_fields(const struct signature *signature);
void emit_entry_point(const struct signature *signature);

/* library_calls.c: the argument list of a Fortran call, taken from a description. */
void emit_actuals(const struct signature *signature);

#endif
