/* Random numbers that are a pure function of a counter, so that any of them can be had again. */
#ifndef CLI_WORKLOAD_RANDOM_H
#define CLI_WORKLOAD_RANDOM_H

#include <stdint.h>

/* The SplitMix64 generator of Steele, Lea and Flood. */
static inline uint64_t random_bits(uint64_t counter) {
    uint64_t bits = counter * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* From -1 to 1. */
static inline double random_signed(uint64_t counter) {
    return (double)(int64_t)random_bits(counter) * 0x1p-63;
}

/* From 0 to bound - 1. Advances the counter. */
static inline int64_t random_below(uint64_t *counter, int64_t bound) {
    return (int64_t)(random_bits(++*counter) % (uint64_t)bound);
}

#endif
