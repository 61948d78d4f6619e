/* What the shim knows of the BLAS function behind each of its names, for each caller. */
#ifndef SHIM_BINDING_H
#define SHIM_BINDING_H

#include "platform/compiler.h"
#include "shim/scope.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* One exported name, such as scipy_cblas_dgemm64_. */
struct name {
    const char *text;
    const char *prefix, *suffix; /* round the Fortran names of the same library: "scipy_", "_64_" */
    _Atomic(const struct binding *) bindings;
};

/* Never changed or freed. */
struct binding {
    struct reach reach;
    const struct name *name;
    bool is_wide;    /* takes 64-bit integers, which a plain name does not rule out */
    bool is_blasmux; /* so it will do its own selecting */
    int (*threads)(void);
    const struct binding *next;
};

const struct binding *bind_caller(struct name *name, const void *caller);

/* NULL at a caller's first call. */
ALWAYS_INLINE const struct binding *known_binding(const struct name *name, const void *caller) {
    const struct binding *known = name->bindings;
    while (known && UNLIKELY((uintptr_t)caller < known->reach.begin ||
                             (uintptr_t)caller >= known->reach.end))
        known = known->next;
    return known;
}

static inline const struct binding *binding_for(struct name *name, const void *caller) {
    const struct binding *known = known_binding(name, caller);
    return known ? known : bind_caller(name, caller);
}

/* The Fortran function for a routine ("dgemm") in the same library, or NULL. */
void *sibling_of(const struct binding *binding, const char *routine);

#endif
