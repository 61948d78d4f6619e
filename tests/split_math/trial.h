/* A single-precision product on a CUDA device, with data made and errors measured there. Any
 * failure ends the program. The test and the benchmark of split math share it. */
#ifndef SPLIT_MATH_TRIAL_H
#define SPLIT_MATH_TRIAL_H

#include <blasmux.h>

enum data {
    SIGNED,
    POSITIVE,
    WIDE,       /* over 60 powers of two */
    CANCELLING, /* the second half of each sum nearly undoes the first */
    SMALL_INTEGERS,
    PERMUTATION, /* of a square matrix */
    IDENTITY,
    DATA_KINDS
};

struct trial {
    int64_t m, n, k;
    bool is_complex;
    blasmux_transpose transa, transb; /* 0 means none */
    float alpha[2], beta[2];
    enum data left, right;
    int64_t offset;                                  /* of every operand in its buffer */
    blasmux_status (*routine)(const struct trial *); /* in place of gemm, if not NULL */
    void (*prepare)(const struct trial *); /* changes the data to suit `routine`, if not NULL */
    /* If not NULL, this runs on copies in host memory, except under BLASMUX_MATH=native. */
    void (*from_host)(const struct trial *, const float *a, const float *b, float *c);
    blasmux_buffer *a, *b, *c, *old_c;
};

extern blasmux_queue *queue;

void must(blasmux_status status);

/* Opens the cublas device and makes `queue`. */
void trials_start(void);

void trial_create(struct trial *trial);
void trial_destroy(const struct trial *trial);

/* Restores C, and returns the device's time for the product under BLASMUX_MATH=`math`. */
double trial_run(const struct trial *trial, const char *math);

/* Runs it both ways. Each error is the worst over all of C against a product in double precision,
 * in units of 2^-24 times the sum of the terms' sizes. */
struct errors {
    double native, split;
};

struct errors trial_errors(const struct trial *trial);

/* Whether the two ways give the same bits. */
bool trial_agrees(const struct trial *trial);

#endif
