/* Calls whose sizes or strides may not fit the CPU library's 32-bit integers. */
#ifndef CPU_WIDE_H
#define CPU_WIDE_H

#include <blasmux/backend.h>

/* Like cpu_run. It fails, having written nothing, if there is no memory for a copy that it needs,
 * or for a band, triangle or packed matrix of level 2 with 2^31 rows or columns. */
blasmux_status cpu_run_wide(const blasmux_call *call);

/* Whether the library's integers suffice for the call as it is. */
bool cpu_takes_whole(const blasmux_call *call);

/* Like cpu_run_wide, for a library whose integers stop at `largest`. */
blasmux_status cpu_run_within(const blasmux_call *whole, int64_t largest);

#endif
