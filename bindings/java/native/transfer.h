/* Uploads and downloads between a device buffer and an array or a direct buffer. */
#ifndef JAVA_TRANSFER_H
#define JAVA_TRANSFER_H

#include <jni.h>

/* The native method HostCalls.transfer. */
extern const JNINativeMethod TRANSFER_METHOD;

#endif
