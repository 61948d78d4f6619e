/* omatcopy and imatcopy: b = alpha * op(a), where op may transpose and may conjugate. */
#ifndef CPU_MATRIX_COPY_H
#define CPU_MATRIX_COPY_H

#include <blasmux/backend.h>

void copy_matrix(const blasmux_call *call);
/* Fails if there is no memory for the copy that it may need. */
blasmux_status copy_matrix_in_place(const blasmux_call *call);

#endif
