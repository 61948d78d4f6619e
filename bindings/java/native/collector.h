/* Keeps pinned arrays from starving the garbage collector.
 *
 * Before Java 22 no collection can start while any array is pinned, and a thread that has to wait
 * for one four times in a row gets an OutOfMemoryError, however much is free. So once a pin has
 * been in a collection's way, all calls work on copies for a while, and those threads get through.
 */
#ifndef JAVA_COLLECTOR_H
#define JAVA_COLLECTOR_H

#include "platform/compiler.h"

#include <jni.h>
#include <stdatomic.h>
#include <stdbool.h>

extern INTERNAL atomic_uint collection_count;
extern INTERNAL _Atomic double pinning_resumes_at; /* 0 while pinning is allowed */

/* Starts counting collections, if this JVM has the weakness and can report them. */
void watch_collector(JNIEnv *env);

void suspend_pinning(void);

/* Like may_pin, but reads the clock and ends a suspension that is over. */
bool may_pin_by_now(void);

ALWAYS_INLINE bool may_pin(void) {
    return atomic_load_explicit(&pinning_resumes_at, memory_order_relaxed) == 0;
}

ALWAYS_INLINE unsigned collections_so_far(void) {
    return atomic_load_explicit(&collection_count, memory_order_relaxed);
}

/* Follows the release of the last pin, given the count from before the first. */
ALWAYS_INLINE void note_unpinned(unsigned collections_before) {
    if (!LIKELY(collections_so_far() == collections_before))
        suspend_pinning();
}

#endif
