/* The command line of a generator, and its one pass over the template. */
#include "generator/template.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void emit_section(const char *line, const struct section *sections, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(line, sections[i].line) == 0) {
            sections[i].emit();
            return;
        }
    }
    errx(EXIT_FAILURE, "unknown section %s", line);
}

int fill_template(int argc, char **argv, const struct section *sections, size_t count) {
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: %s TEMPLATE OUTPUT", argv[0]);
    if (!freopen(argv[1], "r", stdin) || !freopen(argv[2], "w", stdout))
        err(EXIT_FAILURE, "%s to %s", argv[1], argv[2]);
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        if (line[0] == '@')
            emit_section(line, sections, count);
        else
            fputs(line, stdout);
    }
    if (fclose(stdout) != 0)
        err(EXIT_FAILURE, "%s", argv[2]);
    return EXIT_SUCCESS;
}
