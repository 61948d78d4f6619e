/* Gauss-Newton on the logarithms of the rates and of the times. Logarithms keep every rate positive
 * and make errors relative. Each rate is also drawn towards what was expected of it. */
#include "probe/fit.h"

#include "select/cost.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_RATES = sizeof(struct rates) / sizeof(double), MOST_ROUNDS = 16, MOST_HALVINGS = 5 };

/* The usual relative error of a prediction. A sample that is out by much more was probably
 * disturbed, and counts for less. */
#define USUAL_ERROR 0.2

/* How far a logarithm may be expected to lie from its built-in value. Machines differ without
 * limit, habits by some factor, and a routine's efficiency only a little. */
#define MACHINE 3.0
#define HABIT 0.8
#define SLIGHT 0.35
#define TRIM 0.15
#define FIXED 1e-3

struct problem {
    int count;
    double *rates;
    const double *spreads;
    double (*predict)(const void *rates, const struct sample *sample);
    struct samples samples;
    double expected[MOST_RATES];
};

static double error_of(const struct problem *problem, const struct sample *sample) {
    return log(problem->predict(problem->rates, sample) / sample->seconds) / USUAL_ERROR;
}

static double departure_of(const struct problem *problem, int rate) {
    return log(problem->rates[rate] / problem->expected[rate]) / problem->spreads[rate];
}

/* Quadratic in small errors, and linear in large ones. */
static double loss_of(const struct problem *problem) {
    double loss = 0;
    for (int i = 0; i < problem->samples.count; i++)
        loss += hypot(1, error_of(problem, &problem->samples.items[i])) - 1;
    for (int rate = 0; rate < problem->count; rate++)
        loss += pow(departure_of(problem, rate), 2) / 2;
    return loss;
}

/* The last column is the right-hand side. */
typedef double equations[MOST_RATES][MOST_RATES + 1];

static void add_sample(struct problem *problem, const struct sample *sample, equations normal) {
    const double nudge = 1e-4;
    double slopes[MOST_RATES + 1], error = error_of(problem, sample);
    double seconds = problem->predict(problem->rates, sample);
    for (int rate = 0; rate < problem->count; rate++) {
        double value = problem->rates[rate];
        problem->rates[rate] = value * (1 + nudge);
        slopes[rate] =
            (problem->predict(problem->rates, sample) / seconds - 1) / nudge / USUAL_ERROR;
        problem->rates[rate] = value;
    }
    slopes[problem->count] = -error;
    double weight = 1 / hypot(1, error);
    for (int row = 0; row < problem->count; row++)
        for (int column = 0; slopes[row] != 0 && column <= problem->count; column++)
            normal[row][column] += weight * slopes[row] * slopes[column];
}

/* The matrix is positive definite, so elimination needs no pivoting. */
static void find_step(struct problem *problem, double *step) {
    static equations normal;
    const int count = problem->count;
    memset(normal, 0, sizeof normal);
    for (int rate = 0; rate < count; rate++) {
        normal[rate][rate] = pow(problem->spreads[rate], -2);
        normal[rate][count] = -departure_of(problem, rate) / problem->spreads[rate];
    }
    for (int i = 0; i < problem->samples.count; i++)
        add_sample(problem, &problem->samples.items[i], normal);
    for (int pivot = 0; pivot < count; pivot++) {
        for (int row = 0; row < count; row++) {
            double factor = row == pivot ? 0 : normal[row][pivot] / normal[pivot][pivot];
            for (int column = pivot; factor != 0 && column <= count; column++)
                normal[row][column] -= factor * normal[pivot][column];
        }
    }
    for (int rate = 0; rate < count; rate++)
        step[rate] = MIN(MAX(normal[rate][count] / normal[rate][rate], -2), 2);
}

/* Takes as much of a step as lowers the loss, and returns by how much. */
static double take_step(struct problem *problem, const double *step) {
    double before[MOST_RATES], loss = loss_of(problem);
    size_t size = (size_t)problem->count * sizeof *before;
    memcpy(before, problem->rates, size);
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        for (int rate = 0; rate < problem->count; rate++)
            problem->rates[rate] = before[rate] * exp(ldexp(step[rate], -halvings));
        double gain = loss - loss_of(problem);
        if (gain > 0)
            return gain;
    }
    memcpy(problem->rates, before, size);
    return 0;
}

/* A threshold has no slope to follow, so it is tried at other powers of two. */
static void try_threshold(struct problem *problem, double *threshold) {
    double first = *threshold, best = first, least = loss_of(problem);
    for (int power = -2; power <= 1; power++) {
        *threshold = ldexp(first, power);
        double loss = loss_of(problem);
        best = loss < least ? *threshold : best;
        least = MIN(loss, least);
    }
    *threshold = best;
}

static void fit(struct problem *problem, double *threshold) {
    const double negligible_gain = 0.3;
    memcpy(problem->expected, problem->rates, (size_t)problem->count * sizeof(double));
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double step[MOST_RATES] = {0};
        find_step(problem, step);
        double gain = take_step(problem, step);
        if (threshold)
            try_threshold(problem, threshold);
        if (gain < negligible_gain)
            break;
    }
}

static double on_cpu(const void *rates, const struct sample *sample) {
    return predict_cpu(rates, &sample->call, sample->threads);
}

void fit_cpu(struct cpu_rates *rates, struct samples samples) {
    struct cpu_rates spreads = {.flop = {MACHINE, MACHINE, MACHINE, MACHINE},
                                .byte = {MACHINE, MACHINE, MACHINE, MACHINE},
                                .overhead = MACHINE,
                                .step = MACHINE,
                                .flop_crowding = 2 * HABIT,
                                .byte_crowding = 2 * HABIT,
                                .cache = HABIT,
                                .miss = HABIT,
                                .far_byte = SLIGHT,
                                .clearing = HABIT,
                                .handover = HABIT,
                                .syrk_rows = HABIT,
                                .serial_flops = HABIT};
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        spreads.habits[family] = (struct cpu_habits){{TRIM, TRIM, TRIM, TRIM},
                                                     SLIGHT,
                                                     HABIT,
                                                     HABIT,
                                                     HABIT,
                                                     HABIT,
                                                     HABIT,
                                                     SLIGHT,
                                                     HABIT,
                                                     HABIT};
    fit(&(struct problem){sizeof spreads / sizeof(double), (double *)rates, (double *)&spreads,
                          on_cpu, .samples = samples},
        &rates->syrk_rows);
}

static double on_device(const void *rates, const struct sample *sample) {
    return predict_in_one_go(rates, &sample->call, sample->threads);
}

void fit_device(struct device_rates *rates, struct samples samples) {
    struct device_rates spreads = {.flop = {FIXED, FIXED, FIXED, FIXED},
                                   .overhead = MACHINE,
                                   .step = MACHINE,
                                   .link_byte = MACHINE,
                                   .link_down = SLIGHT,
                                   .copy_byte = 2 * HABIT,
                                   .copy_down = SLIGHT,
                                   .merging = HABIT,
                                   .fill = {HABIT, HABIT},
                                   .handover = {HABIT, HABIT}};
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        spreads.habits[family] = (struct device_habits){SLIGHT, SLIGHT, HABIT, HABIT, HABIT};
    fit(&(struct problem){sizeof spreads / sizeof(double), (double *)rates, (double *)&spreads,
                          on_device, .samples = samples},
        NULL);
}
