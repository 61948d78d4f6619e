/* Error sentences, and the few lines that the library prints. */
#ifndef REPORT_MESSAGE_H
#define REPORT_MESSAGE_H

#include "platform/compiler.h"

#include <blasmux.h>

/* Records this thread's error message and returns `status`. The old message may be an argument. */
blasmux_status fail(blasmux_status status, const char *format, ...) PRINTF_LIKE(2);

/* Prints "blasmux: ..." as one line on stderr. */
void say(const char *format, ...) PRINTF_LIKE(1);

/* Prints this thread's error message and ends the process with status 1. */
_Noreturn void exit_with_message(void);

#endif
