/* rotg, without the overflow and underflow that CPU libraries suffer. */
#ifndef CPU_ROTATION_H
#define CPU_ROTATION_H

#include <blasmux/backend.h>

void generate_rotation(const blasmux_call *call);

#endif
