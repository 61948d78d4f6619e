/* The default error handlers. The dynamic linker gives a handler in the executable precedence over
 * them, but not one in a shared library when blasmux is preloaded, so they look for that first. */
#include "entry/xerbla.h"

#include "platform/loader.h"
#include "report/message.h"

#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The reference CBLAS exports these two. Handlers written for it renumber the arguments when
 * RowMajorStrg is set. */
BLASMUX_API int RowMajorStrg;
BLASMUX_API int CBLAS_CallFromC;

enum { FORTRAN_NAME_LENGTH = 6, NAME_SIZE = 33 };

static const char CBLAS_PREFIX[] = "cblas_";

typedef void fortran_handler(const char *, const int *, size_t);
typedef void cblas_handler(int, const char *, const char *, ...);

/* A BLAS or LAPACK library's handler is not the program's: it may stop the process. */
static void *program_handler(const char *name) {
    static const char *const LIBRARY_MARKS[] = {"dgemm_", "cblas_dgemm", "dgetrf_", NULL};
    return loader_find_elsewhere(name, LIBRARY_MARKS);
}

static void call_with_fortran_name(fortran_handler *handler, const char *routine, int position) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%-*s", FORTRAN_NAME_LENGTH, routine);
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper(*letter);
    handler(name, &position, strlen(name));
}

void report_to_xerbla(const char *routine, int position) {
    call_with_fortran_name(xerbla_, routine, position);
}

void report_to_cblas_xerbla(const char *routine, int position, const char *argument) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", CBLAS_PREFIX, routine);
    if (RowMajorStrg)
        RowMajorStrg = 0; /* the position is already the caller's own */
    cblas_xerbla(position, name, "invalid %s\n", argument);
}

/* Weak, so that the compiler leaves the calls above to the dynamic linker. */
__attribute__((weak)) void xerbla_(const char *routine, const int *position, size_t length) {
    fortran_handler *handler = program_handler("xerbla_");
    if (handler) {
        handler(routine, position, length);
        return;
    }
    /* C callers often leave the length out, so it is trusted only as an upper bound. */
    int shown = 0;
    while ((size_t)shown < length && shown < NAME_SIZE &&
           (isalnum((unsigned char)routine[shown]) || routine[shown] == '_'))
        shown++;
    say("parameter %d of %.*s is invalid", *position, shown, routine);
}

__attribute__((weak)) void cblas_xerbla(int position, const char *routine, const char *format,
                                        ...) {
    char detail[BLASMUX_NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);

    cblas_handler *handler = program_handler("cblas_xerbla");
    if (handler) {
        handler(position, routine, "%s", detail);
        return;
    }
    /* Under other libraries, a program that has only a Fortran handler hears of CBLAS errors. */
    fortran_handler *fortran = program_handler("xerbla_");
    size_t prefix = strlen(CBLAS_PREFIX);
    if (fortran && strncmp(routine, CBLAS_PREFIX, prefix) == 0) {
        bool counts_layout = strstr(routine, "matcopy");
        call_with_fortran_name(fortran, routine + prefix, counts_layout ? position : position - 1);
        return;
    }
    detail[strcspn(detail, "\n")] = '\0';
    say("parameter %d of %s is invalid%s%s", position, routine, *detail ? ": " : "", detail);
}

void xerbla_array_(const char *routine, const int *routine_length, const int *position) {
    xerbla_(routine, position, *routine_length > 0 ? (size_t)*routine_length : 0);
}
