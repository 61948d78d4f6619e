/* sgemm and cgemm on resident data: split math against cuBLAS's own, with both errors. */
#include "common.h"
#include "split_math/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TARGET_RATIO 1.8
enum { RUNS = 5, RANDOM_SIZES = 12 };

static void compare(struct trial trial, bool has_target) {
    static const char *const MATHS[] = {"native", "auto"};
    struct timings timings[2] = {0};
    trial.alpha[0] = 1;
    trial_create(&trial);
    struct errors errors = trial_errors(&trial); /* which also warms both up */
    /* Not in turns, since each way has to live with the heat that it makes itself. */
    for (int way = 0; way < 2; way++) {
        trial_run(&trial, MATHS[way]);
        for (int run = 0; run < RUNS; run++)
            timings_add(&timings[way], trial_run(&trial, MATHS[way]));
    }
    trial_destroy(&trial);
    double native = timings_quantile(&timings[0], 0.5), split = timings_quantile(&timings[1], 0.5);
    printf("%cgemm %5ld %5ld %5ld beta=%g %9.3f %9.3f %6.2f %8.1f %8.1f  %s\n",
           trial.is_complex ? 'c' : 's', trial.m, trial.n, trial.k, trial.beta[0], native * 1e3,
           split * 1e3, native / split, errors.native, errors.split,
           has_target ? verdict(native / split >= TARGET_RATIO) : "");
}

int main(int count, char **arguments) {
    parse_arguments(&(struct argp){.doc =
                                       "Time sgemm and cgemm on a CUDA device with and without "
                                       "BLASMUX_MATH=native. Times are medians in ms; errors are "
                                       "the worst, in units of 2^-24 times the sum of |a||b|."},
                    count, arguments, NULL);
    trials_start();
    printf("%-30s %9s %9s %6s %8s %8s  target %.1f\n", "", "native", "split", "ratio", "error",
           "error", TARGET_RATIO);
    static const int64_t SIZES[] = {4096, 5000, 6144, 8192, 12288, 16384};
    for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++)
        compare((struct trial){SIZES[i], SIZES[i], .k = SIZES[i]}, true);
    unsigned short seed[3] = {4, 5, 6};
    for (int i = 0; i < RANDOM_SIZES; i++) {
        int64_t n = (int64_t)(4096 * pow(4, erand48(seed)));
        compare((struct trial){n, n, .k = n}, true);
    }
    compare((struct trial){4099, 4101, 4097, .beta = {1}}, false);
    compare((struct trial){2048, 2048, .k = 1024}, false);
    compare((struct trial){768, 8192, .k = 1024}, false);
    compare((struct trial){2048, 2048, .k = 2048}, false);
    compare((struct trial){4096, 4096, 4096, .is_complex = true}, false);
    return EXIT_SUCCESS;
}
