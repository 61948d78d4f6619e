/* The default error handlers. The dynamic linker gives a handler in the executable precedence over
 * them, but not one in a shared library when blasmux is preloaded, so they look for that first. */
#include "entry/xerbla.h"

#include "platform/loader.h"
#include "report/message.h"

#include <blasmux/blas64.h>
#include <blasmux/cblas.h>
#include <blasmux/fortran.h>

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The reference CBLAS exports these two. Handlers written for it renumber the arguments when
 * RowMajorStrg is set. */
BLASMUX_API int RowMajorStrg;
BLASMUX_API int CBLAS_CallFromC;

enum { FORTRAN_NAME_LENGTH = 6, NAME_SIZE = 33 };

static const char CBLAS_PREFIX[] = "cblas_";

/* A position fills a whole register when passed by value, so this type serves both widths. */
typedef void cblas_handler(intptr_t, const char *, const char *, ...);
typedef void fortran_handler(const char *, const void *, size_t);

/* A program with 64-bit integers has plain names for its handlers if it uses libblas64.so.3. */
static const char *const FORTRAN_HANDLERS[] = {"xerbla_64_", "xerbla_", NULL};
static const char *const CBLAS_HANDLERS[] = {"cblas_xerbla64_", "cblas_xerbla_64", "cblas_xerbla",
                                             NULL};

/* A BLAS or LAPACK library's handler is not the program's: it may stop the process. */
static void *program_handler(const char *const *names, bool is_wide) {
    static const char *const LIBRARY_MARKS[] = {"dgemm_",    "cblas_dgemm", "dgetrf_",
                                                "dgemm_64_", "dgetrf_64_",  NULL};
    void *handler = NULL;
    for (; *names && !handler; names++)
        if (is_wide || !strstr(*names, "64"))
            handler = loader_find_elsewhere(*names, LIBRARY_MARKS);
    return handler;
}

static void call_with_fortran_name(fortran_handler *handler, const char *routine, int64_t position,
                                   bool is_wide) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%-*s", FORTRAN_NAME_LENGTH, routine);
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper(*letter);
    handler(name, is_wide ? (const void *)&position : &(int){(int)position}, strlen(name));
}

void report_to_xerbla(const char *routine, int position, bool is_wide) {
    call_with_fortran_name(is_wide ? (void *)xerbla_64_ : (void *)xerbla_, routine, position,
                           is_wide);
}

void report_to_cblas_xerbla(const char *routine, int position, const char *argument, bool is_wide) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", CBLAS_PREFIX, routine);
    if (RowMajorStrg)
        RowMajorStrg = 0; /* the position is already the caller's own */
    if (is_wide)
        cblas_xerbla64_(position, name, "invalid %s\n", argument);
    else
        cblas_xerbla(position, name, "invalid %s\n", argument);
}

static void handle_fortran(const char *routine, const void *position, size_t length, bool is_wide) {
    fortran_handler *handler = program_handler(FORTRAN_HANDLERS, is_wide);
    if (handler) {
        handler(routine, position, length);
        return;
    }
    /* C callers often leave the length out, so it is trusted only as an upper bound. */
    int shown = 0;
    while ((size_t)shown < length && shown < NAME_SIZE &&
           (isalnum((unsigned char)routine[shown]) || routine[shown] == '_'))
        shown++;
    say("parameter %" PRId64 " of %.*s is invalid",
        is_wide ? *(const int64_t *)position : *(const int *)position, shown, routine);
}

static void handle_cblas(int64_t position, const char *routine, const char *format,
                         va_list arguments, bool is_wide) {
    char detail[BLASMUX_NAME_SIZE];
    vsnprintf(detail, sizeof detail, format, arguments);
    cblas_handler *handler = program_handler(CBLAS_HANDLERS, is_wide);
    if (handler) {
        handler((intptr_t)position, routine, "%s", detail);
        return;
    }
    /* Under other libraries, a program that has only a Fortran handler hears of CBLAS errors. */
    fortran_handler *fortran = program_handler(FORTRAN_HANDLERS, is_wide);
    size_t prefix = strlen(CBLAS_PREFIX);
    if (fortran && strncmp(routine, CBLAS_PREFIX, prefix) == 0) {
        bool counts_layout = strstr(routine, "matcopy");
        call_with_fortran_name(fortran, routine + prefix, counts_layout ? position : position - 1,
                               is_wide);
        return;
    }
    detail[strcspn(detail, "\n")] = '\0';
    say("parameter %" PRId64 " of %s is invalid%s%s", position, routine, *detail ? ": " : "",
        detail);
}

/* Weak, so that the compiler leaves the calls above to the dynamic linker. */
__attribute__((weak)) void xerbla_(const char *routine, const int *position, size_t length) {
    handle_fortran(routine, position, length, false);
}

__attribute__((weak)) void xerbla_64_(const char *routine, const int64_t *position, size_t length) {
    handle_fortran(routine, position, length, true);
}

__attribute__((weak)) void cblas_xerbla(int position, const char *routine, const char *format,
                                        ...) {
    va_list arguments;
    va_start(arguments, format);
    handle_cblas(position, routine, format, arguments, false);
    va_end(arguments);
}

__attribute__((weak)) void cblas_xerbla64_(int64_t position, const char *routine,
                                           const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    handle_cblas(position, routine, format, arguments, true);
    va_end(arguments);
}

BLASMUX_API __typeof__(cblas_xerbla64_) cblas_xerbla_64
    __attribute__((weak, alias("cblas_xerbla64_")));

void xerbla_array_(const char *routine, const int *routine_length, const int *position) {
    xerbla_(routine, position, *routine_length > 0 ? (size_t)*routine_length : 0);
}

void xerbla_array_64_(const char *routine, const int64_t *routine_length, const int64_t *position) {
    xerbla_64_(routine, position, *routine_length > 0 ? (size_t)*routine_length : 0);
}
