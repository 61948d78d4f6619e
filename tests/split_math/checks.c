#include "checks.h"

#include <stdio.h>
#include <stdlib.h>

#define WORST_RATIO 1.25

bool agrees(struct trial trial) {
    trial_create(&trial);
    bool is_same = trial_agrees(&trial);
    trial_destroy(&trial);
    return is_same;
}

struct errors errors_of(struct trial trial) {
    trial_create(&trial);
    struct errors errors = trial_errors(&trial);
    trial_destroy(&trial);
    return errors;
}

int count_misses(struct trial trial) {
    int misses = 0;
    printf("%s %ld %ld %ld, %s:", trial.is_complex ? "complex" : "real", trial.m, trial.n, trial.k,
           trial.from_host ? "from the host" : "resident");
    for (enum data data = SIGNED; data <= CANCELLING; data++) {
        trial.left = trial.right = data;
        struct errors errors = errors_of(trial);
        printf(" %.1f/%.1f", errors.split, errors.native);
        misses += !(errors.split <= WORST_RATIO * errors.native);
    }
    puts(misses ? " too large" : "");
    return misses;
}

void start_or_skip(void) {
    trials_start();
    if (agrees((struct trial){4096, 4096, 4096, .alpha = {1}})) {
        puts("This device or this build has no split math.");
        exit(EXIT_SKIPPED);
    }
}
