/* A progress bar on standard error, drawn only if that is a terminal. */
#include "cli/progress.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LABEL_WIDTH = 46 }; /* together they fit 80 columns */

static bool has_terminal(void) {
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

void progress_show(double fraction_done, const char *label) {
    if (!has_terminal())
        return;
    fraction_done = fmax(0, fmin(1, fraction_done));
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(fraction_done * BAR_WIDTH));
    fprintf(stderr, "\r[%-*s] %3.0f%% %.*s\033[K", BAR_WIDTH, bar, 100 * fraction_done, LABEL_WIDTH,
            label);
}

void progress_clear(void) {
    if (has_terminal())
        fputs("\r\033[K", stderr);
}
