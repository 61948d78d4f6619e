/* What the kernel knows about this process. Nothing here needs blasmux. */
#ifndef HARNESS_OBSERVE_H
#define HARNESS_OBSERVE_H

#include <stdbool.h>
#include <stdint.h>

/* Whether the name of a mapped file contains `part`. */
bool is_mapped(const char *part);

bool has_gpu_library(void);

int descriptor_count(void);

/* A number from /proc/self/status, such as "VmSize" (in KiB) or "Threads". */
int64_t process_status(const char *field);

/* The threads that blasmux has started. */
struct workers {
    int count, awake;
    int64_t wake_ups;
};
struct workers observe_workers(void);

/* A path from the folder of this program. Valid until the next call. */
const char *beside_program(const char *relative);

/* A number from the environment. */
int64_t expected(const char *variable);

#endif
