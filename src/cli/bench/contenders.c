/* Turns the name of a contender into the workers that stand for it. */
#include "cli/bench/contest.h"

#include "platform/text.h"

#include <string.h>
#include <strings.h>

static void enter(struct contest *contest, struct process process) {
    contest->entrants[contest->entrant_count++] =
        (struct entrant){.contender = contest->contender_count, .process = process};
}

/* NVBLAS reads its settings once, so each takes a process. Pinning wins on all but small calls and
 * small blocks of large arrays, which is why one setting goes without. */
static void enter_nvblas(struct contest *contest, struct process process) {
    static const struct {
        int tile;
        bool pins;
    } SETTINGS[] = {{4096, true}, {2048, true}, {8192, true}, {1024, true}, {4096, false}};
    _Static_assert(COUNT_OF(SETTINGS) * MOST_CONTENDERS <= MOST_ENTRANTS, "room for all settings");
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        process.nvblas_tile = SETTINGS[i].tile;
        process.nvblas_pins = SETTINGS[i].pins;
        enter(contest, process);
    }
}

bool contest_add(struct contest *contest, const char *name, char error[BLASMUX_TEXT_SIZE]) {
    if (contest->contender_count == MOST_CONTENDERS)
        return refuse(error, "there can be at most %d contenders", MOST_CONTENDERS);
    char backends[BLASMUX_TEXT_SIZE] = "auto";
    const char *backend = strcasecmp(name, "auto") == 0 ? "auto" : NULL;
    for (int i = 0; i < blasmux_backend_count(); i++) {
        APPEND_TEXT(backends, ", %s", blasmux_backend_name(i));
        if (strcasecmp(name, blasmux_backend_name(i)) == 0)
            backend = blasmux_backend_name(i);
    }
    if (backend) {
        name = backend;
        enter(contest, (struct process){.libraries = {own_library()}, .backend = backend});
    } else if (strcasecmp(name, "nvblas") == 0) {
        name = "nvblas";
        enter_nvblas(
            contest,
            (struct process){.libraries = {"libnvblas.so.13", "libnvblas.so.12", "libnvblas.so",
                                           "/usr/local/cuda/lib64/libnvblas.so"}});
    } else if (strstr(basename(name), "libnvblas.so")) {
        enter_nvblas(contest, (struct process){.libraries = {name}});
    } else if (strchr(name, '/') || strstr(name, ".so")) {
        enter(contest, (struct process){.libraries = {name}});
    } else {
        return refuse(error,
                      "there is no contender '%s': use %s, nvblas, or a BLAS library's path or "
                      "soname, such as libopenblas.so.0",
                      name, backends);
    }
    contest->names[contest->contender_count++] = name;
    return true;
}
