/* What a measurement needs from the machine: memory, threads, and quiet. */
#include "cli/workload/machine.h"

#include "platform/system.h"

#include <err.h>
#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { MOST_THREADS = 32, LINE_SIZE = 256 };

/* Several times what it costs to start a thread. */
#define NANOSECONDS_PER_THREAD 5e5
/* OpenBLAS spins for up to 2^28 cycles, and Intel's OpenMP for 0.2 s. */
#define LONGEST_SPIN_SECONDS 0.3

/* Copies what follows `label` on the first line that has it. */
static bool read_after(const char *path, const char *label, char text[LINE_SIZE]) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const char *found = NULL;
    while (!found && fgets(text, LINE_SIZE, file))
        found = strstr(text, label);
    fclose(file);
    if (found)
        memmove(text, found + strlen(label), strlen(found) - strlen(label) + 1);
    return found;
}

static double limit_in(const char *path, const char *label) {
    char text[LINE_SIZE];
    double limit = read_after(path, label, text) ? strtod(text, NULL) : 0;
    return limit > 0 ? limit : INFINITY;
}

double available_memory(void) {
    double bytes = 1024 * limit_in("/proc/meminfo", "MemAvailable:");
    bytes = fmin(bytes, limit_in("/sys/fs/cgroup/memory.max", ""));
    bytes = fmin(bytes, limit_in("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""));
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? fmin(bytes, (double)limit.rlim_cur) : bytes;
}

void *reallocate(void *memory, size_t bytes) {
    memory = realloc(memory, bytes ? bytes : 1);
    if (!memory)
        errx(EXIT_FAILURE, "out of memory: no room for %zu bytes", bytes);
    return memory;
}

struct share {
    range_task *task;
    void *context;
    int64_t begin, end;
    pthread_t thread;
    bool has_thread;
};

static void *do_share(void *argument) {
    const struct share *share = argument;
    share->task(share->begin, share->end, share->context);
    return NULL;
}

void in_parallel(int64_t count, double nanoseconds, range_task *task, void *context) {
    int threads = (int)fmax(1, fmin(nanoseconds / NANOSECONDS_PER_THREAD, MOST_THREADS));
    if (threads > 1)
        threads = (int)fmin(threads, allowed_processors());
    struct share shares[MOST_THREADS];
    for (int i = threads - 1; i >= 0; i--) {
        struct share *share = &shares[i];
        *share = (struct share){task, context, .begin = count * i / threads,
                                .end = count * (i + 1) / threads};
        share->has_thread = i > 0 && pthread_create(&share->thread, NULL, do_share, share) == 0;
        if (!share->has_thread)
            do_share(share);
    }
    for (int i = 0; i < threads; i++)
        if (shares[i].has_thread)
            pthread_join(shares[i].thread, NULL);
}

static int running_threads(void) {
    glob_t files;
    if (glob("/proc/self/task/*/stat", GLOB_NOSORT, NULL, &files) != 0)
        return 0;
    int count = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char state[LINE_SIZE];
        count += read_after(files.gl_pathv[i], ") ", state) && *state == 'R';
    }
    globfree(&files);
    return count;
}

void wait_for_quiet(void) {
    double deadline = seconds_now() + LONGEST_SPIN_SECONDS;
    while (running_threads() > 1 && seconds_now() < deadline)
        sleep_seconds(2e-3);
}
