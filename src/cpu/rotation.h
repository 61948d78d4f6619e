/* rotg, without the overflow and underflow that CPU libraries suffer. */
#ifndef CPU_ROTATION_H
#define CPU_ROTATION_H

#include <blasmux/backend.h>

void generate_rotation(blasmux_precision precision, void *a, void *b, void *c, void *s);

#endif
