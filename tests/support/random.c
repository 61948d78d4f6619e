/* The SplitMix64 generator. */
#include "support/random.h"

#include <string.h>

uint64_t random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

int random_between(uint64_t *state, int least, int most) {
    return least + (int)(random_bits(state) % ((uint64_t)most - least + 1));
}

double random_real(uint64_t *state) {
    return (double)(random_bits(state) >> 11) * 0x1p-52 - 1;
}

char random_letter(uint64_t *state, const char *letters) {
    return letters[random_bits(state) % strlen(letters)];
}
