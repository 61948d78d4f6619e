/* Stand-ins with Fortran's arguments, so that the short cut can jump to them as to the library. */
#include "cpu/stand_ins.h"

#include <limits.h>
#include <stdatomic.h>

static _Atomic(void *) originals[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT];

ALWAYS_INLINE void *original(blasmux_routine routine, blasmux_precision precision) {
    return atomic_load_explicit(&originals[routine][precision], memory_order_relaxed);
}

/* Intel's Fortran, as in libmkl_rt, returns a complex value through an extra, first argument. */
typedef void storing_dot(void *value, const int *n, const void *x, const int *incx, const void *y,
                         const int *incy);

#define DOT(name, type, routine, precision)                                                        \
    static type name(const int *n, const void *x, const int *incx, const void *y,                  \
                     const int *incy) {                                                            \
        type value = 0;                                                                            \
        ((storing_dot *)original(routine, precision))(&value, n, x, incx, y, incy);                \
        return value;                                                                              \
    }

DOT(single_dotu, float _Complex, BLASMUX_DOTU, BLASMUX_C)
DOT(double_dotu, double _Complex, BLASMUX_DOTU, BLASMUX_Z)
DOT(single_dotc, float _Complex, BLASMUX_DOTC, BLASMUX_C)
DOT(double_dotc, double _Complex, BLASMUX_DOTC, BLASMUX_Z)

/* Whichever way the arguments are read, n is 0. A function that stores its value wipes the mark. */
static bool stores_its_value(storing_dot *function) {
    static const int ZEROS[4];
    _Alignas(16) int first[4] = {0, -1};
    function(first, ZEROS, ZEROS, ZEROS, ZEROS, ZEROS);
    return first[1] != -1;
}

typedef float single_sum(const int *n, const float *x, const int *incx);

/* In 0.3.20 to 0.3.24, OpenBLAS's kernel for processors with AVX512-BF16 sums the wrong elements at
 * the end of a contiguous vector. Such a vector is just twice as many real numbers. */
static float sum_as_real(const int *n, const float *x, const int *incx) {
    single_sum *real_sum = original(BLASMUX_ASUM, BLASMUX_S);
    if (*incx != 1)
        return ((single_sum *)original(BLASMUX_ASUM, BLASMUX_C))(n, x, incx);
    if (*n > INT_MAX / 2)
        return real_sum(n, x, incx) + real_sum(n, x + *n, incx);
    return real_sum(&(int){2 * *n}, x, incx);
}

/* That fault shows at nearly every length. A sound function is kept, since it uses more threads. */
static bool misadds(single_sum *function) {
    enum { LENGTH = 95, PARTS = 2 * LENGTH, SUM = PARTS * (PARTS - 1) / 2 };
    float parts[PARTS];
    for (int i = 0; i < PARTS; i++)
        parts[i] = (float)i;
    return function(&(int){LENGTH}, parts, &(int){1}) != SUM;
}

static void replace(function_table functions, blasmux_routine routine, blasmux_precision precision,
                    void *stand_in) {
    originals[routine][precision] = functions[routine][precision];
    functions[routine][precision] = stand_in;
}

void add_stand_ins(function_table functions) {
    static const struct {
        blasmux_routine routine;
        blasmux_precision precision;
        void *function;
    } DOTS[] = {{BLASMUX_DOTU, BLASMUX_C, single_dotu},
                {BLASMUX_DOTU, BLASMUX_Z, double_dotu},
                {BLASMUX_DOTC, BLASMUX_C, single_dotc},
                {BLASMUX_DOTC, BLASMUX_Z, double_dotc}};
    for (size_t i = 0; i < COUNT_OF(DOTS); i++)
        if (stores_its_value(functions[DOTS[i].routine][DOTS[i].precision]))
            replace(functions, DOTS[i].routine, DOTS[i].precision, DOTS[i].function);
    if (misadds(functions[BLASMUX_ASUM][BLASMUX_C])) {
        originals[BLASMUX_ASUM][BLASMUX_S] = functions[BLASMUX_ASUM][BLASMUX_S];
        replace(functions, BLASMUX_ASUM, BLASMUX_C, sum_as_real);
    }
}
