/* The build-time generator: copies a template, and replaces each line "@section@" with code derived
 * from the routine table. */
#include "generator/sections.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *line;
    void (*emit)(void);
} SECTIONS[] = {
    {"@routine_constants@\n", emit_routine_constants},
    {"@traits@\n", emit_traits},
    {"@rules@\n", emit_rules},
    {"@rule_table@\n", emit_rule_table},
    {"@fortran_prototypes@\n", emit_fortran_prototypes},
    {"@cblas_prototypes@\n", emit_cblas_prototypes},
    {"@fortran_entries@\n", emit_fortran_entries},
    {"@cblas_entries@\n", emit_cblas_entries},
    {"@buffer_prototypes@\n", emit_buffer_prototypes},
    {"@buffer_entries@\n", emit_buffer_entries},
    {"@library_calls@\n", emit_library_calls},
    {"@library_table@\n", emit_library_table},
};

static void emit_section(const char *line) {
    for (size_t i = 0; i < sizeof SECTIONS / sizeof *SECTIONS; i++) {
        if (strcmp(line, SECTIONS[i].line) == 0) {
            SECTIONS[i].emit();
            return;
        }
    }
    errx(EXIT_FAILURE, "unknown section %s", line);
}

int main(int argc, char **argv) {
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: %s TEMPLATE OUTPUT", argv[0]);
    if (!freopen(argv[1], "r", stdin) || !freopen(argv[2], "w", stdout))
        err(EXIT_FAILURE, "%s to %s", argv[1], argv[2]);
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        if (line[0] == '@')
            emit_section(line);
        else
            fputs(line, stdout);
    }
    if (fclose(stdout) != 0)
        err(EXIT_FAILURE, "%s", argv[2]);
    return EXIT_SUCCESS;
}
