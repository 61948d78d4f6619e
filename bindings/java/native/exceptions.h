/* Turns failures into pending Java exceptions. No array may be pinned. */
#ifndef JAVA_EXCEPTIONS_H
#define JAVA_EXCEPTIONS_H

#include "loan.h"

/* Throws what Java makes of a status and of this thread's error message, unless it is BLASMUX_OK.
 */
void throw_status(JNIEnv *env, jclass owner, blasmux_status status);

/* Whether `extent` elements fit behind the loan's offset. Throws if not. */
bool require_room(JNIEnv *env, const char *routine, const struct loan *loan, bool is_direct,
                  int64_t extent);

#endif
