/* Reads /proc/self. */
#include "device/harness/observe.h"

#include "support/test.h"

#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What follows `part` in the file, up to the end of its line, or NULL. The caller frees it. */
static char *text_after(const char *path, const char *part) {
    FILE *file = fopen(path, "re");
    assert_non_null(file);
    char *line = NULL, *found = NULL;
    size_t size = 0;
    while (!found && getline(&line, &size, file) > 0)
        found = strstr(line, part) ? strdup(strstr(line, part) + strlen(part)) : NULL;
    free(line);
    fclose(file);
    return found;
}

static bool contains(const char *path, const char *part) {
    char *text = text_after(path, part);
    bool is_found = text;
    free(text);
    return is_found;
}

static int64_t number_in(const char *path, const char *field) {
    char *text = text_after(path, field);
    int64_t number = text ? strtoll(text + 1, NULL, 10) : -1;
    free(text);
    assert_true(number >= 0);
    return number;
}

bool is_mapped(const char *part) {
    return contains("/proc/self/maps", part);
}

bool has_gpu_library(void) {
    return is_mapped("libcuda") || is_mapped("libcublas") || is_mapped("libOpenCL") ||
           is_mapped("libclblast") || is_mapped("libpocl");
}

int descriptor_count(void) {
    glob_t found;
    assert_int_equal(glob("/proc/self/fd/*", 0, NULL, &found), 0);
    int count = (int)found.gl_pathc;
    globfree(&found);
    return count;
}

int64_t process_status(const char *field) {
    return number_in("/proc/self/status", field);
}

struct workers observe_workers(void) {
    struct workers workers = {0};
    glob_t found;
    assert_int_equal(glob("/proc/self/task/*/status", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *status = found.gl_pathv[i];
        if (!contains(status, "Name:\tblasmux"))
            continue;
        workers.count++;
        workers.awake += !contains(status, "State:\tS");
        workers.wake_ups += number_in(status, "voluntary_ctxt_switches");
    }
    globfree(&found);
    return workers;
}

const char *beside_program(const char *relative) {
    static char path[2 * PATH_MAX];
    char program[PATH_MAX];
    assert_non_null(realpath("/proc/self/exe", program));
    snprintf(path, sizeof path, "%s/%s", dirname(program), relative);
    return path;
}

int64_t expected(const char *variable) {
    const char *text = getenv(variable);
    assert_non_null(text);
    return text ? strtoll(text, NULL, 10) : 0;
}
