/* What a measurement needs from the machine: memory, threads, and quiet. */
#ifndef CLI_WORKLOAD_MACHINE_H
#define CLI_WORKLOAD_MACHINE_H

#include <stddef.h>
#include <stdint.h>

/* In bytes, within the limits of the process and of its container. */
double available_memory(void);

/* As realloc, but ends the program with a message if there is no room. */
void *reallocate(void *memory, size_t bytes);

typedef void range_task(int64_t begin, int64_t end, void *context);

/* Covers 0 to `count` with as many threads as `nanoseconds` of work are worth. None outlives it. */
void in_parallel(int64_t count, double nanoseconds, range_task *task, void *context);

/* Waits, within reason, until this process's other threads have gone to sleep. Those of OpenBLAS
 * spin for a while after each call, and would slow down whatever is timed next. */
void wait_for_quiet(void);

#endif
