/* Classes are looked up at each throw, since the library may serve several class loaders. */
#include "exceptions.h"

#include "platform/text.h"

#include <inttypes.h>

void throw_status(JNIEnv *env, jclass owner, blasmux_status status) {
    if (status == BLASMUX_OK || (*env)->ExceptionCheck(env))
        return;
    jmethodID check = (*env)->GetStaticMethodID(env, owner, "check", "(I)V");
    if (check)
        (*env)->CallStaticVoidMethod(env, owner, check, (jint)status);
}

bool require_room(JNIEnv *env, const char *routine, const struct loan *loan, bool is_direct,
                  int64_t extent) {
    if (has_room(loan, extent))
        return true;
    char message[BLASMUX_TEXT_SIZE];
    if (!has_room(loan, 0))
        SET_TEXT(message, "%s: offset%s is %d, but %s has length %d", routine, loan->name,
                 loan->offset, loan->name, loan->length);
    else
        SET_TEXT(message, "%s: %s needs %" PRId64 " elements from %s %d, but its %s is %d", routine,
                 loan->name, extent, is_direct ? "position" : "offset", loan->offset,
                 is_direct ? "limit" : "length", loan->length);
    jclass type = (*env)->FindClass(env, "java/lang/IndexOutOfBoundsException");
    if (type)
        (*env)->ThrowNew(env, type, message);
    return false;
}
