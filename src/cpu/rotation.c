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

static struct rotation real_rotation(long double a, long double b) {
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

static struct rotation complex_rotation(blasmux_scalar a, blasmux_scalar b) {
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

void generate_rotation(const blasmux_call *call) {
    blasmux_precision precision = call->precision, real = real_precision(precision);
    blasmux_scalar a = load_scalar(precision, address_of(call->a, precision));
    blasmux_scalar b = load_scalar(precision, address_of(call->b, precision));
    struct rotation rotation =
        precision == real ? real_rotation(a.re, b.re) : complex_rotation(a, b);
    store_scalar(precision, address_of(call->a, precision), rotation.r);
    if (precision == real) /* the complex routines take b as an input only */
        store_scalar(precision, address_of(call->b, precision), rotation.z);
    store_scalar(real, address_of(call->c, real), (blasmux_scalar){rotation.c, 0});
    store_scalar(precision, address_of(call->x, precision), rotation.s);
}
