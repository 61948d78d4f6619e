/* The way from the two thin libraries under lib/blasmux to the core, which they open privately. */
#ifndef SHIM_CORE_H
#define SHIM_CORE_H

#include "platform/compiler.h"

#include <stdatomic.h>

typedef _Atomic(void *) core_slot;

/* Opens the core if need be. NULL if that fails, with the cause as this thread's message. */
void *core_look_up(core_slot *slot, const char *name);

/* The same, but ends the process if it fails. */
__attribute__((cold)) void *core_require(core_slot *slot, const char *name);

/* `slot` starts as NULL, and keeps the answer. */
static inline void *core_function(core_slot *slot, const char *name) {
    void *function = *slot;
    return LIKELY(function) ? function : core_require(slot, name);
}

#endif
