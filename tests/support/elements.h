/* Arrays of any precision, seen as complex doubles. */
#ifndef SUPPORT_ELEMENTS_H
#define SUPPORT_ELEMENTS_H

#include <blasmux/backend.h>

#include <complex.h>

/* Unlike re + im * I, this keeps a NaN or an infinity in its own part. */
double complex complex_of(double re, double im);

double complex element_get(blasmux_precision precision, const void *array, int64_t index);

/* A real precision drops the imaginary part. */
void element_set(blasmux_precision precision, void *array, int64_t index, double complex value);

double unit_roundoff(blasmux_precision precision);

#endif
