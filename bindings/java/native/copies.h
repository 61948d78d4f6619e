/* Compact copies of a call's heap arrays, for when they must not be pinned. */
#ifndef JAVA_COPIES_H
#define JAVA_COPIES_H

#include "loan.h"

enum movement { FROM_JAVA, TO_JAVA };

/* Copies `length` elements between an array, from `start` on, and native memory. The type is the
 * JVM's letter for the elements: B, I, J, F or D. */
void move_run(JNIEnv *env, jarray array, char type, enum movement movement, int64_t start,
              void *copy, int64_t length);

size_t size_of_type(char type);

/* Makes `copied` the same column-major call on copies. False, with nothing to undo, if there is no
 * memory. */
bool make_copies(const struct loans *loans, const blasmux_call *call, blasmux_call *copied);

/* Writes back the elements that the routine owns and no others, so that threads may share an array.
 */
void write_copies_back(const struct loans *loans, const blasmux_call *call);

void free_copies(const struct loans *loans);

#endif
