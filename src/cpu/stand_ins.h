/* Functions that take the place of a CPU library's own, where those cannot be called as they are.
 */
#ifndef CPU_STAND_INS_H
#define CPU_STAND_INS_H

#include "routines/routine.h"

typedef void *function_table[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT];

/* Replaces some of a library's Fortran functions. The stand-ins serve the last library given. */
void add_stand_ins(function_table functions);

#endif
