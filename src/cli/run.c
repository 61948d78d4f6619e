/* blasmux run: starts a program with the shim preloaded. */
#include "cli/commands.h"

#include "cli/bench/process.h"
#include "cli/supervise.h"
#include "platform/text.h"
#include "report/log.h"

#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char SHIM[] = "libblasmux-run.so";

static const char HELP[] =
    "Run a program, and all that it starts, with its large level-3 calls on the fastest device. "
    "Everything else stays with the BLAS that the program already has. Arguments, signals and the "
    "exit status pass through.\v"
    "Examples:\n"
    "  blasmux run -- python train.py\n"
    "  blasmux run --summary -- Rscript fit.R\n"
    "  blasmux run --backend cublas -- mpirun -n 2 ./solver";

static const struct argp_option OPTIONS[] = {
    {"backend", 'b', "NAME", 0, "Send every level-3 call there, whatever its size", 0},
    {"summary", 's', NULL, 0, "At the end, print where the calls of all processes ran, and why", 0},
    {0}};

struct order {
    char **command;
    bool wants_summary;
};

static void set_variable(const char *name, const char *value) {
    if (setenv(name, value, true) != 0)
        err(EXIT_FAILURE, "cannot set %s", name);
}

static void prepend(const char *name, const char *item, const char *separator) {
    const char *old = getenv(name);
    bool has_old = old && *old;
    char *value = NULL;
    if (asprintf(&value, "%s%s%s", item, has_old ? separator : "", has_old ? old : "") < 0)
        err(EXIT_FAILURE, "cannot set %s", name);
    set_variable(name, value);
    free(value);
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct order *order = state->input;
    switch (key) {
    case 'b':
        if (blasmux_set_thread_backend(text) != BLASMUX_OK)
            argp_error(state, "%s", blasmux_error_message());
        text = trim(text);
        set_variable("BLASMUX_BACKEND", strcasecmp(text, "auto") == 0 ? "" : text);
        return 0;
    case 's': order->wants_summary = true; return 0;
    case ARGP_KEY_ARG:
        order->command = state->argv + state->next - 1;
        state->next = state->argc;
        return 0;
    case ARGP_KEY_NO_ARGS: argp_error(state, "name a program to run"); return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

static void preload_shim(void) {
    char folder[PATH_MAX], path[PATH_MAX];
    const char *library = own_library();
    SET_TEXT(folder, "%.*s/blasmux/run", (int)(strrchr(library, '/') - library), library);
    SET_TEXT(path, "%s/%s", folder, SHIM);
    if (access(path, R_OK) != 0)
        err(EXIT_FAILURE, "reinstall blasmux: %s", path);
    if (strpbrk(folder, ":;"))
        errx(EXIT_FAILURE, "move blasmux: nothing can be preloaded from %s, for its ':' or ';'",
             folder);
    /* A space ends an entry of LD_PRELOAD, but not one of the library path. */
    if (strchr(folder, ' '))
        prepend("LD_LIBRARY_PATH", folder, ":");
    prepend("LD_PRELOAD", strchr(folder, ' ') ? SHIM : path, ":");
}

static _Noreturn void run_with_summary(char **command) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    SET_TEXT(path, "%s/blasmux-summary-XXXXXX", folder && *folder == '/' ? folder : P_tmpdir);
    int file = mkstemp(path);
    if (file < 0)
        err(EXIT_FAILURE, "set TMPDIR to a folder that can hold the summary: %s", path);
    if (blasmux_share_summary(file, path) != BLASMUX_OK) {
        unlink(path);
        errx(EXIT_FAILURE, "%s", blasmux_error_message());
    }
    close(file);
    set_variable("BLASMUX_SUMMARY_FILE", path);
    int status = supervise(command);
    unlink(path);
    blasmux_print_summary();
    end_like(status);
}

int run_command(int count, char **arguments) {
    struct order order = {0};
    argp_parse(&(struct argp){OPTIONS, parse_option, "[--] PROGRAM [ARGUMENT...]", .doc = HELP},
               count, arguments, ARGP_IN_ORDER, NULL, &order);
    if (!order.command)
        return EXIT_USAGE;
    preload_shim();
    const char *log = getenv("BLASMUX_LOG");
    if (!log || !strcasestr(log, "summary")) {
        if (!order.wants_summary)
            become(order.command);
        prepend("BLASMUX_LOG", "summary", ",");
    }
    run_with_summary(order.command);
}
