/* What the library says of each back end. */
#include "cli/inspect.h"

#include "cli/progress.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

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
