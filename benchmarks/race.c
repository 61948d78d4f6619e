/* Makes, checks and times the products of benchmarks/buffers. */
#include "race.h"

#include "cli/workload/machine.h"
#include "cli/workload/random.h"
#include "cli/workload/timing.h"
#include "platform/system.h"

#include <err.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 7, SAMPLES = 200, NOT_A_NUMBER = 0xff };

static int64_t total_elements(const struct products *products) {
    return (int64_t)(bytes_of_operand(products) / size_of_element(products));
}

static double element(const struct products *products, const void *operand, int64_t index) {
    return products->is_double ? ((const double *)operand)[index] : ((const float *)operand)[index];
}

static void fill(int64_t begin, int64_t end, void *context) {
    const struct products *products = context;
    void *const operands[] = {products->a, products->b};
    for (int64_t i = begin; i < end; i++)
        for (int which = 0; which < 2; which++)
            if (products->is_double)
                ((double *)operands[which])[i] = random_signed(2 * i + which);
            else
                ((float *)operands[which])[i] = (float)random_signed(2 * i + which);
}

struct products products_create(bool is_double, int order, int count) {
    enum { NANOSECONDS_EACH = 5 };
    struct products products = {is_double, order, count, .a = NULL};
    products.a = reallocate(NULL, bytes_of_operand(&products));
    products.b = reallocate(NULL, bytes_of_operand(&products));
    products.c = reallocate(NULL, bytes_of_operand(&products));
    int64_t elements = total_elements(&products);
    in_parallel(elements, NANOSECONDS_EACH * (double)elements, fill, &products);
    return products;
}

void products_free(struct products *products) {
    free(products->a);
    free(products->b);
    free(products->c);
}

void print_products(const struct products *products) {
    printf("  %5d x %cgemm %-4d", products->count, products->is_double ? 'd' : 's',
           products->order);
}

static bool is_right_at(const struct products *products, int64_t index) {
    int64_t order = products->order, row = index % order, column_start = index - row;
    int64_t matrix_start = index - index % (order * order);
    double sum = 0, size = 0;
    for (int64_t term = 0; term < order; term++) {
        double product = element(products, products->a, matrix_start + row + term * order) *
                         element(products, products->b, column_start + term);
        sum += product;
        size += fabs(product);
    }
    enum { ROUNDINGS = 16 }; /* errors of random sign do not grow with the order */
    return fabs(element(products, products->c, index) - sum) <=
           ROUNDINGS * (products->is_double ? DBL_EPSILON : FLT_EPSILON) * size;
}

static bool is_right(const struct products *products) {
    uint64_t counter = 0;
    for (int i = 0; i < SAMPLES; i++)
        if (!is_right_at(products, random_below(&counter, total_elements(products))))
            return false;
    return is_right_at(products, 0) && is_right_at(products, total_elements(products) - 1);
}

static void spoil(const struct products *products) {
    memset(products->c, NOT_A_NUMBER, bytes_of_operand(products));
}

const struct referee HOST_REFEREE = {spoil, is_right};

void race(const struct products *products, const struct referee *referee, struct way *ways) {
    int count = 0;
    for (; ways[count].run; count++) {
        referee->spoil(products);
        ways[count].run(products);
        if (!referee->is_right(products))
            errx(EXIT_FAILURE, "way %d is wrong at order %d", count + 1, products->order);
    }
    struct timings timings[count + 1];
    memset(timings, 0, sizeof timings);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++) {
            wait_for_quiet();
            double start = seconds_now();
            ways[i].run(products);
            timings_add(&timings[i], seconds_now() - start);
            blasmux_last_call(&ways[i].last_call);
        }
    for (int i = 0; i < count; i++)
        ways[i].seconds = timings_quantile(&timings[i], 0.5);
}
