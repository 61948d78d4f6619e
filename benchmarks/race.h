/* Times several ways to do the same square products, and checks each. Failures end the program. */
#ifndef BENCHMARKS_RACE_H
#define BENCHMARKS_RACE_H

#include <blasmux.h>

/* C = A B for `count` matrices that follow one another in host memory. */
struct products {
    bool is_double;
    int order, count;
    void *a, *b, *c;
};

struct way {
    void (*run)(const struct products *products); /* returns once the work is done */
    double seconds;                               /* the median */
    blasmux_call_report last_call;                /* after the last run */
};

struct referee {
    void (*spoil)(const struct products *products); /* so that a run that does nothing is wrong */
    bool (*is_right)(const struct products *products);
};

/* For products whose C is in host memory. It checks the ends of C, and a random sample. */
extern const struct referee HOST_REFEREE;

static inline size_t size_of_element(const struct products *products) {
    return products->is_double ? sizeof(double) : sizeof(float);
}

static inline size_t bytes_of_operand(const struct products *products) {
    return size_of_element(products) * products->order * products->order * products->count;
}

/* Fills A and B with random numbers. */
struct products products_create(bool is_double, int order, int count);
void products_free(struct products *products);

/* Prints such as "10000 x dgemm 64". */
void print_products(const struct products *products);

/* The ways take turns, so that a drift in the machine's speed falls on all. The last has no `run`.
 */
void race(const struct products *products, const struct referee *referee, struct way *ways);

#endif
