/* The routines of levels 1 and 2 that CLBlast computes. */
#ifndef CLBLAST_BINDINGS_H
#define CLBLAST_BINDINGS_H

#include "queues.h"

/* False, with the cause recorded, if the library lacks one. */
bool find_bindings(void *library);

/* Whether CLBlast has this routine and gets this call right. */
bool has_binding(const blasmux_call *call);

blasmux_status run_binding(struct queue *queue, const blasmux_call *call);

#endif
