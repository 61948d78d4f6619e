/* What the tests of split math ask of a trial. Each function creates it and destroys it. */
#ifndef SPLIT_MATH_CHECKS_H
#define SPLIT_MATH_CHECKS_H

#include "support/test.h"
#include "trial.h"

/* Opens the device, and ends the program as skipped if it has no split math. */
void start_or_skip(void);

bool agrees(struct trial trial);
struct errors errors_of(struct trial trial);

/* On how many kinds of data the error is over 1.25 times the native one. It prints them all. */
int count_misses(struct trial trial);

#endif
