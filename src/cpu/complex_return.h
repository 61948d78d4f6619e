/* Complex dot products of libraries that return them as Intel's Fortran does, such as libmkl_rt. */
#ifndef CPU_COMPLEX_RETURN_H
#define CPU_COMPLEX_RETURN_H

#include <blasmux/backend.h>

/* `function` itself, or a stand-in that returns its value as C and GNU Fortran do. */
void *with_usual_return(blasmux_routine routine, blasmux_precision precision, void *function);

#endif
