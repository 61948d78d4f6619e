/* BLASMUX_LOG: a line for each call, and a table at exit. */
#ifndef REPORT_LOG_H
#define REPORT_LOG_H

#include <blasmux/backend.h>

/* Logs the call that this thread has just finished, as its caller described it. */
void log_call(const blasmux_call *call, double seconds);

/* Notes time spent on getting a back end ready, which is part of some call's time. */
void log_start_up(int backend, double seconds);

/* Notes why a back end is out of use. */
void log_problem(int backend, const char *problem);

/* At exit, unless the tallies are shared. */
void log_print_summary(void);

/* Keeps the tallies in a file that several processes share, for its maker to print. */
blasmux_status log_share(const char *path);

/* For `blasmux run`, and private to this version: turns an empty file into such a one, and prints
 * it. The other processes find it through BLASMUX_SUMMARY_FILE. */
BLASMUX_API blasmux_status blasmux_share_summary(int file, const char *path);
BLASMUX_API void blasmux_print_summary(void);

/* A forked child counts its own calls only. */
void log_forget_calls(void);

#endif
