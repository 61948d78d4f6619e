/* The form of the routine table, from which the generator derives headers, entry points, argument
 * checks, operand shapes and the calls into the CPU library. */
#ifndef ROUTINES_TABLE_H
#define ROUTINES_TABLE_H

#include "routines/traits.h"

#include <stddef.h>

struct operand_entry {
    enum access access;
    const char *shape; /* a call to a function of call/shape.h, in terms of the arguments */
    enum element element;
};

struct routine_entry {
    const char *name;
    int level;
    const char *precisions;
    /* In Fortran order, each the name of a field of blasmux_call, or "name=field". */
    const char *arguments;
    unsigned flags; /* enum trait */
    struct operand_entry a, b, c, x, y, result;
    const char *spellings; /* one name for each precision, where they are not letter + name */
    const char *alias;     /* a second name for the same routine */
    const char *alias_precisions;
};

extern const struct routine_entry ROUTINE_TABLE[];
extern const size_t ROUTINE_TABLE_SIZE;

#endif
