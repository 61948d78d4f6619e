/* Carries out a plan, with uploads, computation and downloads all overlapped. */
#ifndef OFFLOAD_PIPELINE_H
#define OFFLOAD_PIPELINE_H

#include "offload/engine.h"

/* `memory` holds the mirrors. Whatever happens, the caller's output afterwards holds the
 * first *written downloads, and the rest of it holds all that plan_remainder needs. */
blasmux_status pipeline_run(struct engine *engine, const struct plan *plan, void *memory,
                            int threads, size_t *written);

#endif
