/* The CPU BLAS: loading it, and the table of its functions. */
#ifndef CPU_LIBRARY_H
#define CPU_LIBRARY_H

#include "routines/routine.h"

#include <stdatomic.h>

extern INTERNAL _Atomic(void *) library_functions[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT];

/* Where an entry point may jump with its caller's own arguments, or NULL. Other libraries' CBLAS
 * functions call Fortran ones by name, and would reach whichever BLAS the program has. */
extern INTERNAL struct direct_functions {
    _Atomic(void *) fortran, cblas;
} direct_functions[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT];

/* Loads the library if that has not happened yet. */
blasmux_status library_require(void);

/* Loads `file`, or the back end's own choice if that is NULL, and says what was loaded. */
blasmux_status library_load(const char *file, blasmux_library *library);

/* NULL for an optional routine that the library lacks. */
ALWAYS_INLINE void *library_function(const blasmux_call *call) {
    return atomic_load_explicit(&library_functions[call->routine][call->precision],
                                memory_order_relaxed);
}

ALWAYS_INLINE void *direct_function(const blasmux_call *call, bool is_cblas) {
    struct direct_functions *both = &direct_functions[call->routine][call->precision];
    return atomic_load_explicit(is_cblas ? &both->cblas : &both->fortran, memory_order_relaxed);
}

/* Hands a call to the library as it is. */
void library_call(const blasmux_call *call);

/* During a loan: has the program's own BLAS compute a call, or else loads the library for it. */
bool library_borrow(const blasmux_call *call);

/* The threads that the library now uses, or 0 if it does not say. */
int library_threads(void);

#endif
