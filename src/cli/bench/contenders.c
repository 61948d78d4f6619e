/* Turns the name of a contender into the workers that stand for it. */
#include "cli/bench/contest.h"

#include "platform/text.h"

#include <string.h>
#include <strings.h>

static const char RESIDENT[] = ":resident";

static void make_resident(struct contest *contest, struct entrant *entrant) {
    if (entrant->process.backend && !entrant->is_resident) {
        entrant->is_resident = true;
        APPEND_TEXT(contest->names[entrant->contender], "%s", RESIDENT);
    }
}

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
    char backends[BLASMUX_TEXT_SIZE] = "";
    size_t length = strcspn(name, ":");
    bool is_resident = strcasecmp(name + length, RESIDENT) == 0;
    const char *backend = NULL;
    for (int i = -1; i < blasmux_backend_count(); i++) {
        const char *known = i < 0 ? "auto" : blasmux_backend_name(i);
        APPEND_TEXT(backends, "%s%s", i < 0 ? "" : ", ", known);
        if (strlen(known) == length && strncasecmp(name, known, length) == 0)
            backend = known;
    }
    if (backend && (is_resident || !name[length])) {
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
    SET_TEXT(contest->names[contest->contender_count], "%s", name);
    contest->contender_count++;
    if (is_resident)
        make_resident(contest, &contest->entrants[contest->entrant_count - 1]);
    return true;
}

void contest_make_resident(struct contest *contest) {
    for (int i = 0; i < contest->entrant_count; i++)
        make_resident(contest, &contest->entrants[i]);
}

/* The buffers of a CPU are in the host's memory too. */
int contest_copies(const struct contest *contest) {
    int copies = 0;
    for (int i = 0; i < contest->entrant_count; i++)
        copies += 1 + contest->entrants[i].is_resident;
    return copies;
}
