/* Repeatable random numbers. The state is any 64-bit seed. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H

#include <stdint.h>

uint64_t random_bits(uint64_t *state);

/* From `least` to `most`, both included. */
int random_between(uint64_t *state, int least, int most);

/* From -1 to 1. */
double random_real(uint64_t *state);

char random_letter(uint64_t *state, const char *letters);

#endif
