/* BLASMUX_LOG: a line for each call, and a table at exit. */
#ifndef REPORT_LOG_H
#define REPORT_LOG_H

#include <blasmux/backend.h>

/* Logs the call that this thread has just finished, as its caller described it. */
void log_call(const blasmux_call *call, double seconds);

/* Notes time spent on getting a back end ready, which is part of some call's time. */
void log_start_up(int backend, double seconds);

/* Notes why a back end is out of use. The text must last. */
void log_problem(int backend, const char *problem);

void log_print_summary(void);

/* A forked child counts its own calls only. */
void log_forget_calls(void);

#endif
