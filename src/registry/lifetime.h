/* Fork and exit: the two events after which no device may be touched. */
#ifndef REGISTRY_LIFETIME_H
#define REGISTRY_LIFETIME_H

#include <blasmux.h>

void lifetime_start(void);

/* For a fork that came before this library was loaded. */
void lifetime_note_fork(void);

/* Brackets any use of a vendor library. If that is no longer allowed, the first returns false with
 * the reason. Exit waits for the uses that have begun. */
bool lifetime_begin_use(blasmux_reason *reason);
void lifetime_end_use(void);

/* Whether a use could begin now. */
bool lifetime_allows_devices(blasmux_reason *reason);

/* From now on, makes fork wait for the uses that have begun, and holds new ones back meanwhile. */
void lifetime_guard_fork(void);

/* Makes exit wait for devices before the vendor libraries loaded so far are torn down. Exit
 * handlers run in reverse order, so this must follow the loading. */
void lifetime_guard_exit(void);

#endif
