/* Which back ends a command is for, and what the library says of each. */
#include "cli/inspect.h"

#include "cli/arguments.h"
#include "cli/progress.h"
#include "platform/text.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

void choose_backend(struct argp_state *state, struct backend_choice *choice, char *name) {
    char names[BLASMUX_TEXT_SIZE] = "";
    for (int backend = 0; backend < blasmux_backend_count(); backend++) {
        APPEND_TEXT(names, "%s%s", backend ? ", " : "", blasmux_backend_name(backend));
        if (strcasecmp(trim(name), blasmux_backend_name(backend)) == 0) {
            choice->is_named[backend] = choice->has_names = true;
            return;
        }
    }
    argp_error(state, "there is no back end '%s': use one of %s", name, names);
}

bool is_chosen(const struct backend_choice *choice, int backend) {
    return !choice->has_names || choice->is_named[backend];
}

bool has_cpu_device(const blasmux_backend_info *info) {
    return !info->is_cpu && info->devices[info->device].kind == BLASMUX_DEVICE_CPU;
}

const blasmux_backend_info *inspect_backend(int backend) {
    static blasmux_backend_info known[BLASMUX_MAX_BACKENDS];
    blasmux_backend_info *info = &known[backend];
    if (info->name)
        return info;
    fflush(stdout);
    progress_show((double)backend / blasmux_backend_count(), blasmux_backend_name(backend));
    blasmux_status status = blasmux_inspect(backend, info);
    progress_clear();
    if (status != BLASMUX_OK)
        errx(EXIT_FAILURE, "%s: %s", blasmux_backend_name(backend), blasmux_error_message());
    return info;
}
