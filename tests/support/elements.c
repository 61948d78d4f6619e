/* Arrays of any precision, seen as complex doubles. */
#include "support/elements.h"

double complex complex_of(double re, double im) {
    double complex value = re;
    __imag__ value = im;
    return value;
}

double complex element_get(blasmux_precision precision, const void *array, int64_t index) {
    switch (precision) {
    case BLASMUX_S: return ((const float *)array)[index];
    case BLASMUX_D: return ((const double *)array)[index];
    case BLASMUX_C: return ((const float complex *)array)[index];
    default: return ((const double complex *)array)[index];
    }
}

void element_set(blasmux_precision precision, void *array, int64_t index, double complex value) {
    switch (precision) {
    case BLASMUX_S: ((float *)array)[index] = (float)creal(value); break;
    case BLASMUX_D: ((double *)array)[index] = creal(value); break;
    case BLASMUX_C: ((float complex *)array)[index] = (float complex)value; break;
    default: ((double complex *)array)[index] = value;
    }
}

double unit_roundoff(blasmux_precision precision) {
    return blasmux_is_double(precision) ? 0x1p-53 : 0x1p-24;
}
