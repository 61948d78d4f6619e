/* Steps that many scenarios take. */
#ifndef HARNESS_STEPS_H
#define HARNESS_STEPS_H

#include "device/harness/observe.h"
#include "device/harness/scenario.h"
#include "device/testdevice.h"
#include "support/problem.h"

#include <pthread.h>

/* The controls of the test device in this process. */
const struct testdevice_controls *testdevice(void);

/* Why this thread's latest call ran where it did, as in the log. */
const char *last_reason(void);

/* A column-major problem with beta != 0 and operands of their own, not yet created. */
struct problem plain_problem(blasmux_routine routine, blasmux_precision precision, int m, int n,
                             int k);

/* Double, or double complex for a routine that has no real form. */
blasmux_precision usual_precision(blasmux_routine routine);

/* A small sgemm with no transposes, so that OpenCL has one kernel to compile. */
struct problem small_gemm(uint64_t seed);

/* Demand a right result, for this reason. */
void expect_problem(struct problem problem, const char *reason);
void expect_gemm(const char *reason);

/* Forks a child, which must compute on the CPU and exit quietly. */
void expect_child_on_cpu(void);

/* Tells the test device that the operands of a created problem are pinned. */
void pin_operands(const struct problem *problem);

/* The number of a back end, or -1. */
int backend_number(const char *name);

/* The body of a thread that expects one gemm on the named back end. */
void *call_once(void *unused);

pthread_t start(void *(*run)(void *), void *context);
void join(pthread_t thread);

#endif
