/* Reports an invalid argument to the program's handler, or to the default one. */
#ifndef ENTRY_XERBLA_H
#define ENTRY_XERBLA_H

/* `routine` is the bare name, such as "dgemm". Neither may be called with a lock held, since a
 * program's handler need not return. */
void report_to_xerbla(const char *routine, int position);
void report_to_cblas_xerbla(const char *routine, int position, const char *argument);

#endif
