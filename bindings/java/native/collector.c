/* Counts collections through the JVM's tool interface, which costs a call nothing. */
#include "collector.h"

#include "platform/system.h"

#include <jvmti.h>
#include <math.h>

/* Without a collection for this long, no thread is likely to be still waiting for one. */
#define SUSPENSION_SECONDS 0.1

/* From this version on, the default collector works around a pinned array. */
enum { PINS_FREELY_FROM = 22 };

atomic_uint collection_count;
_Atomic double pinning_resumes_at;

/* A suspension outlasts the collections that follow, since threads may be waiting for those too. */
static void JNICALL begin_collection(jvmtiEnv *tools) {
    (void)tools;
    collection_count++;
    if (!may_pin())
        pinning_resumes_at = INFINITY;
}

static void JNICALL end_collection(jvmtiEnv *tools) {
    (void)tools;
    if (!may_pin())
        suspend_pinning();
}

void watch_collector(JNIEnv *env) {
    static atomic_flag is_watched = ATOMIC_FLAG_INIT;
    JavaVM *machine = NULL;
    jvmtiEnv *tools = NULL;
    jint version = 0;
    if (atomic_flag_test_and_set(&is_watched) || (*env)->GetJavaVM(env, &machine) != JNI_OK ||
        (*machine)->GetEnv(machine, (void **)&tools, JVMTI_VERSION_1_0) != JNI_OK)
        return;
    (*tools)->GetVersionNumber(tools, &version);
    if ((version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR >= PINS_FREELY_FROM) {
        (*tools)->DisposeEnvironment(tools);
        return;
    }
    const jvmtiEventCallbacks callbacks = {.GarbageCollectionStart = begin_collection,
                                           .GarbageCollectionFinish = end_collection};
    (*tools)->AddCapabilities(tools,
                              &(jvmtiCapabilities){.can_generate_garbage_collection_events = 1});
    (*tools)->SetEventCallbacks(tools, &callbacks, sizeof callbacks);
    (*tools)->SetEventNotificationMode(tools, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
                                       NULL);
    (*tools)->SetEventNotificationMode(tools, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                       NULL);
}

void suspend_pinning(void) {
    pinning_resumes_at = seconds_now() + SUSPENSION_SECONDS;
}

bool may_pin_by_now(void) {
    double until = pinning_resumes_at;
    return until == 0 || (seconds_now() >= until &&
                          atomic_compare_exchange_strong(&pinning_resumes_at, &until, 0));
}
