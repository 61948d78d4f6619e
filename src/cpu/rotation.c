/* Plane rotations. The arithmetic is in long double, whose range on x86-64 and on 64-bit Arm holds
 * the square of any double, so nothing needs scaling. */
#include "cpu/rotation.h"

#include "call/call.h"

#include <float.h>
#include <math.h>

_Static_assert(LDBL_MAX_EXP >= 4 * DBL_MAX_EXP, "rotg needs a long double of wider range");

struct rotation {
    double c;
    blasmux_scalar s, r;
    blasmux_scalar z; /* what b becomes */
};

ALWAYS_INLINE struct rotation real_rotation(long double a, long double b) {
    if (b == 0)
        return (struct rotation){1, ZERO, {(double)a, 0}, ZERO};
    if (a == 0)
        return (struct rotation){0, ONE, {(double)b, 0}, ONE};
    bool a_leads = fabsl(a) > fabsl(b);
    long double r = copysignl(sqrtl(a * a + b * b), a_leads ? a : b);
    double c = (double)(a / r), s = (double)(b / r);
    double z = a_leads ? s : c != 0 ? 1 / c : 1;
    return (struct rotation){c, {s, 0}, {(double)r, 0}, {z, 0}};
}

static long double squared_length(blasmux_scalar value) {
    return (long double)value.re * value.re + (long double)value.im * value.im;
}

ALWAYS_INLINE struct rotation complex_rotation(blasmux_scalar a, blasmux_scalar b) {
    if (is_zero(b))
        return (struct rotation){1, ZERO, a, b};
    long double length = sqrtl(squared_length(a));
    long double norm = sqrtl(squared_length(a) + squared_length(b));
    long double phase_re = is_zero(a) ? 1 : a.re / length;
    long double phase_im = is_zero(a) ? 0 : a.im / length;
    return (struct rotation){
        .c = (double)(length / norm),
        .s = {(double)((phase_re * b.re + phase_im * b.im) / norm),
              (double)((phase_im * b.re - phase_re * b.im) / norm)},
        .r = {(double)(phase_re * norm), (double)(phase_im * norm)},
        .z = b,
    };
}

ALWAYS_INLINE void generate_in(blasmux_precision precision, void *a, void *b, void *c, void *s) {
    blasmux_precision real = real_precision(precision);
    blasmux_scalar first = load_scalar(precision, a), second = load_scalar(precision, b);
    struct rotation rotation =
        precision == real ? real_rotation(first.re, second.re) : complex_rotation(first, second);
    store_scalar(precision, a, rotation.r);
    if (precision == real) /* the complex routines take b as an input only */
        store_scalar(precision, b, rotation.z);
    store_scalar(real, c, (blasmux_scalar){rotation.c, 0});
    store_scalar(precision, s, rotation.s);
}

void generate_rotation(blasmux_precision precision, void *a, void *b, void *c, void *s) {
    switch (precision) {
    case BLASMUX_S: generate_in(BLASMUX_S, a, b, c, s); break;
    case BLASMUX_D: generate_in(BLASMUX_D, a, b, c, s); break;
    case BLASMUX_C: generate_in(BLASMUX_C, a, b, c, s); break;
    default: generate_in(BLASMUX_Z, a, b, c, s);
    }
}
