/* find_device gpu|any FILE: runs before the tests of a vendor's back end, and creates FILE if they
 * have a device to run on. A device that is there but does not work is a failure, never a skip. */
#include "support/problem.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool has_device(const blasmux_backend_info *info, bool needs_gpu) {
    for (int i = 0; i < info->device_count; i++)
        if ((info->device < 0 || info->device == i) &&
            (!needs_gpu || info->devices[i].kind != BLASMUX_DEVICE_CPU))
            return true;
    return false;
}

int main(int count, char **arguments) {
    const char *name = getenv("BLASMUX_BACKEND");
    if (count != 3 || !name)
        return EXIT_FAILURE;
    remove(arguments[2]);

    int backend = 0;
    while (backend < blasmux_backend_count() && strcmp(blasmux_backend_name(backend), name) != 0)
        backend++;
    static blasmux_backend_info info;
    if (blasmux_inspect(backend, &info) != BLASMUX_OK) {
        printf("%s: %s\n%s\n", name, blasmux_error_message(), blasmux_plugin_problems());
        return EXIT_FAILURE;
    }
    printf("%s: %s\n", name, info.usable ? info.devices[info.device].name : info.problem);
    if (!has_device(&info, strcmp(arguments[1], "gpu") == 0))
        return EXIT_SKIPPED;

    /* This call leaves a profile behind, which spares each of the tests its own first contact. */
    if (!info.usable || !problem_passes(problem_draw(1, BLASMUX_GEMM, BLASMUX_S, 8, 8, 8)))
        return EXIT_FAILURE;
    FILE *mark = fopen(arguments[2], "we");
    return mark && fclose(mark) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
