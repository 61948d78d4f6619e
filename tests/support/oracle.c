/* Judges a level-3 result by the definition of its routine, with no code of the library's. */
#include "support/problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A matrix as the routine means it: 'G'eneral, 'S'ymmetric, 'H'ermitian or 'T'riangular. */
struct factor {
    const struct matrix *matrix;
    char kind, transpose;
};

/* The rows of a left factor and the columns of a right one, each `depth` elements in a row. */
struct product {
    double complex scale;
    double complex *rows, *columns;
    size_t depth;
};

struct sum {
    long double complex value;
    double size;
};

static double size_of(double complex value) {
    return fabs(creal(value)) + fabs(cimag(value));
}

static double complex meaning(const struct blas_call *call, struct factor factor, int i, int j) {
    int row = factor.transpose == 'N' ? i : j, column = factor.transpose == 'N' ? j : i;
    bool is_mirrored = factor.kind != 'G' && !is_in_triangle(call->uplo, row, column);
    if (factor.kind == 'T' && (is_mirrored || (i == j && call->diag == 'U')))
        return i == j;
    double complex value =
        matrix_get(factor.matrix, is_mirrored ? column : row, is_mirrored ? row : column);
    if (factor.kind == 'H' && i == j)
        return creal(value);
    return factor.transpose == 'C' || (factor.kind == 'H' && is_mirrored) ? conj(value) : value;
}

static struct product multiply(const struct blas_call *call, double complex scale,
                               struct factor left, struct factor right) {
    size_t depth = call->k;
    double complex *rows = malloc((((size_t)call->m + call->n) * depth + 1) * sizeof *rows);
    if (!rows)
        abort();
    double complex *columns = rows + call->m * depth;
    for (int inner = 0; inner < call->k; inner++) {
        for (int i = 0; i < call->m; i++)
            rows[i * depth + inner] = meaning(call, left, i, inner);
        for (int j = 0; j < call->n; j++)
            columns[j * depth + inner] = meaning(call, right, inner, j);
    }
    return (struct product){scale, rows, columns, depth};
}

static struct product sided_product(const struct problem *problem) {
    const struct blas_call *call = &problem->call;
    struct factor square = {&problem->a, call->routine == BLASMUX_HEMM ? 'H' : 'S', 'N'};
    struct factor other = {&problem->b, 'G', 'N'};
    if (works_in_place(call)) {
        square = (struct factor){&problem->a, 'T', call->transa};
        other.matrix = call->routine == BLASMUX_TRSM ? &problem->output : &problem->before;
    }
    double complex scale = call->routine == BLASMUX_TRSM ? 1 : call->alpha;
    return call->side == 'L' ? multiply(call, scale, square, other)
                             : multiply(call, scale, other, square);
}

/* Returns how many there are. For trsm the product is of the triangle and the solution. */
static int list_products(const struct problem *problem, struct product products[2]) {
    const struct blas_call *call = &problem->call;
    if (call->alpha == 0 || call->k == 0)
        return 0;
    if (has_side(call)) {
        products[0] = sided_product(problem);
        return 1;
    }
    char left = call->transa, right = call->transb;
    if (call->routine != BLASMUX_GEMM && call->routine != BLASMUX_GEMMTR)
        right = *(left != 'N' ? "N" : has_hermitian_output(call) ? "C" : "T");
    products[0] = multiply(call, call->alpha, (struct factor){&problem->a, 'G', left},
                           (struct factor){&problem->b, 'G', right});
    if (call->routine != BLASMUX_SYR2K && call->routine != BLASMUX_HER2K)
        return 1;
    products[1] =
        multiply(call, call->routine == BLASMUX_HER2K ? conj(call->alpha) : call->alpha,
                 (struct factor){&problem->b, 'G', left}, (struct factor){&problem->a, 'G', right});
    return 2;
}

static void add_term(struct sum *sum, double complex factor, long double complex term,
                     double size) {
    sum->value += factor * term;
    sum->size += size_of(factor) * size;
}

static void add_product(struct sum *sum, const struct product *product, const struct place *place) {
    const double complex *row = product->rows + place->row * product->depth;
    const double complex *column = product->columns + place->column * product->depth;
    long double re = 0, im = 0;
    double size = 0;
    for (size_t i = 0; i < product->depth; i++) {
        double complex left = row[i], right = column[i];
        re += (long double)creal(left) * creal(right) - (long double)cimag(left) * cimag(right);
        im += (long double)creal(left) * cimag(right) + (long double)cimag(left) * creal(right);
        size += size_of(left) * size_of(right);
    }
    add_term(sum, product->scale, re + im * I, size);
}

/* In unit roundoffs. For trsm it is the backward error. */
static double error_at(const struct problem *problem, const struct product *products, int count,
                       const struct place *place) {
    const struct blas_call *call = &problem->call;
    double complex old = matrix_get(&problem->before, place->row, place->column);
    double complex got = matrix_get(&problem->output, place->row, place->column);
    if (has_hermitian_output(call) && place->row == place->column) {
        if (cimag(got) != 0)
            return INFINITY;
        old = creal(old);
    }
    struct sum sum = {0, 0};
    for (int i = 0; i < count; i++)
        add_product(&sum, &products[i], place);
    if (call->routine == BLASMUX_TRSM && count > 0)
        add_term(&sum, -call->alpha, old, size_of(old));
    else
        sum.value -= got;
    if (call->beta != 0)
        add_term(&sum, call->beta, old, size_of(old));
    double error = size_of((double complex)sum.value);
    return error == 0 ? 0 : error / (sum.size * unit_roundoff(call->precision));
}

static bool is_unchanged(const struct problem *problem, const struct place *place) {
    return memcmp(matrix_address(&problem->output, place->row, place->column),
                  matrix_address(&problem->before, place->row, place->column),
                  blasmux_element_size(problem->call.precision)) == 0;
}

/* In unit roundoffs of the sum of the terms' sizes. The reference test programs allow 32 for sums
 * of up to 65 terms; the errors of a longer sum of one sign grow like a random walk. */
static double tolerance(double terms) {
    return fmax(32, 2 * sqrt(terms));
}

bool problem_is_right(const struct problem *problem) {
    struct product products[2];
    int count = list_products(problem, products);
    double allowed = tolerance((double)count * problem->call.k);
    bool returns_at_once = count == 0 && problem->call.beta == 1, is_right = true;
    for (struct place place = {.within = -1}; is_right && matrix_next(&problem->output, &place);) {
        bool may_change = !returns_at_once && owns_output(&problem->call, &place);
        double error = may_change ? error_at(problem, products, count, &place) : 0;
        is_right = may_change ? error <= allowed : is_unchanged(problem, &place);
        if (is_right)
            continue;
        double complex got = matrix_get(&problem->output, place.row, place.column);
        call_print(&problem->call);
        fprintf(stderr, "seed %" PRIu64 ": element (%d, %d) is (%g,%g), ", problem->seed, place.row,
                place.column, creal(got), cimag(got));
        if (may_change)
            fprintf(stderr, "which is off by %g unit roundoffs\n", error);
        else
            fputs("but was not the routine's to write\n", stderr);
    }
    for (int i = 0; i < count; i++)
        free(products[i].rows);
    return is_right;
}
