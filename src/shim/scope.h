/* Finds the definition that a caller would have reached had the shim not been preloaded. */
#ifndef SHIM_SCOPE_H
#define SHIM_SCOPE_H

#include <stdint.h>

struct reach {
    void *function;       /* NULL if nothing else defines the name */
    void *library;        /* the handle of the library that holds it, which now stays loaded */
    uintptr_t begin, end; /* all code in this range would reach the same */
};

struct reach scope_reach(const char *name, const void *caller);

#endif
