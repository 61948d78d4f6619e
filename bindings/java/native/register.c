/* The one function that Java calls through JNA before the rest: JNA can load a library into any
 * number of class loaders, and registered methods then cost no more than plain JNI. */
#include "host_call.h"
#include "transfer.h"

/* Core.java and DeviceCore.java spell these out again, and must change with them. */
_Static_assert(sizeof(blasmux_explanation) == 568 && sizeof(blasmux_backend_info) == 13208 &&
                   sizeof(blasmux_device_entry) == 296 && sizeof(blasmux_kernel_source) == 48 &&
                   sizeof(blasmux_kernel_info) == 24,
               "a structure no longer matches its copy in Java");

BLASMUX_API void blasmux_java_register(JNIEnv *env, jclass host_calls);

void blasmux_java_register(JNIEnv *env, jclass host_calls) {
    watch_collector(env);
    if ((*env)->RegisterNatives(env, host_calls, HOST_METHODS, HOST_METHOD_COUNT) == JNI_OK)
        (*env)->RegisterNatives(env, host_calls, &TRANSFER_METHOD, 1);
}
