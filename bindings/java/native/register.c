/* The one function that Java calls through JNA before the rest: JNA can load a library into any
 * number of class loaders, and registered methods then cost no more than plain JNI. */
#include "host_call.h"
#include "transfer.h"

BLASMUX_API void blasmux_java_register(JNIEnv *env, jclass host_calls);

void blasmux_java_register(JNIEnv *env, jclass host_calls) {
    watch_collector(env);
    if ((*env)->RegisterNatives(env, host_calls, HOST_METHODS, HOST_METHOD_COUNT) == JNI_OK)
        (*env)->RegisterNatives(env, host_calls, &TRANSFER_METHOD, 1);
}
