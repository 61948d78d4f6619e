/* Reports an invalid argument to the program's handler, or to the default one. */
#ifndef ENTRY_XERBLA_H
#define ENTRY_XERBLA_H

#include <stdbool.h>

/* `routine` is the bare name, such as "dgemm". Neither may be called with a lock held, since a
 * program's handler need not return. `is_wide` means the handlers for 64-bit integers. */
void report_to_xerbla(const char *routine, int position, bool is_wide);
void report_to_cblas_xerbla(const char *routine, int position, const char *argument, bool is_wide);

#endif
