/* Complex dot products of libraries that store their value through an extra, first argument. */
#include "cpu/complex_return.h"

#include <stdatomic.h>

typedef void storing_dot(void *value, const int *n, const void *x, const int *incx, const void *y,
                         const int *incy);

static _Atomic(storing_dot *) storing[2][2]; /* by conjugation, and by double precision */

#define STAND_IN(name, type, function)                                                             \
    static type name(const int *n, const void *x, const int *incx, const void *y,                  \
                     const int *incy) {                                                            \
        type value = 0;                                                                            \
        atomic_load_explicit(&(function), memory_order_relaxed)(&value, n, x, incx, y, incy);      \
        return value;                                                                              \
    }

STAND_IN(single_dotu, float _Complex, storing[0][0])
STAND_IN(double_dotu, double _Complex, storing[0][1])
STAND_IN(single_dotc, float _Complex, storing[1][0])
STAND_IN(double_dotc, double _Complex, storing[1][1])

/* Whichever way the arguments are read, n is 0. A function that stores its value wipes the mark. */
static bool stores_its_value(storing_dot *function) {
    static const int ZEROS[4];
    _Alignas(16) int first[4] = {0, -1};
    function(first, ZEROS, ZEROS, ZEROS, ZEROS, ZEROS);
    return first[1] != -1;
}

void *with_usual_return(blasmux_routine routine, blasmux_precision precision, void *function) {
    static void *const STAND_INS[2][2] = {{single_dotu, double_dotu}, {single_dotc, double_dotc}};
    if ((routine != BLASMUX_DOTU && routine != BLASMUX_DOTC) || !stores_its_value(function))
        return function;
    storing[routine == BLASMUX_DOTC][precision == BLASMUX_Z] = function;
    return STAND_INS[routine == BLASMUX_DOTC][precision == BLASMUX_Z];
}
