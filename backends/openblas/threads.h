/* The CPU library's threads. */
#ifndef OPENBLAS_THREADS_H
#define OPENBLAS_THREADS_H

#include <blasmux/backend.h>

/* Finds the library's controls, and hands on a limit that was set before it was loaded. */
void threads_bind(const blasmux_host *host, void *library);

/* 0 if neither the library nor the program has said. */
int threads_get(void);
void threads_set(int count);

#endif
