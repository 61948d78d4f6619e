/* Time, processors and threads. */
#ifndef PLATFORM_SYSTEM_H
#define PLATFORM_SYSTEM_H

#include <locale.h>
#include <stdbool.h>

/* On a clock that never goes back. */
double seconds_now(void);
void sleep_seconds(double seconds);
void yield_processor(void);

/* How many processors the calling thread may run on. */
int allowed_processors(void);

/* Starts a detached thread that receives none of the program's asynchronous signals. */
bool start_thread(void *(*run)(void *), void *argument, const char *name);

/* For numbers with a decimal point, whatever the program's locale. */
locale_t c_locale(void);

#endif
