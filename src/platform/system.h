/* Time, processors and threads. */
#ifndef PLATFORM_SYSTEM_H
#define PLATFORM_SYSTEM_H

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>

/* On a clock that never goes back. */
double seconds_now(void);
void sleep_seconds(double seconds);
void yield_processor(void);

/* How many processors the calling thread may run on. */
int allowed_processors(void);

/* The first processor's model, as the system names it. */
void processor_name(char *name, size_t size);

/* In bytes. */
size_t physical_memory(void);

/* Starts a detached thread that receives none of the program's asynchronous signals. */
bool start_thread(void *(*run)(void *), void *argument, const char *name);

/* For numbers with a decimal point, whatever the program's locale. */
locale_t c_locale(void);

#endif
