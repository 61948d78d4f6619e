/* What all commands and benchmark programs do alike with their arguments. */
#include "cli/arguments.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SECONDS 86400.0

void parse_arguments(const struct argp *parser, int count, char **arguments, void *input) {
    argp_err_exit_status = EXIT_USAGE;
    if (argp_parse(parser, count, arguments, 0, NULL, input) != 0)
        errx(EXIT_USAGE, "cannot read the arguments");
}

int64_t integer_argument(struct argp_state *state, const char *name, const char *text,
                         int64_t least, int64_t most) {
    int64_t value = 0;
    if (!parse_integer(text, least, most, &value))
        argp_error(state, "%s cannot be '%s': use a whole number from %" PRId64 " to %" PRId64,
                   name, text, least, most);
    return value;
}

double seconds_argument(struct argp_state *state, const char *name, const char *text) {
    char *end = NULL;
    double value = strtod(text, &end);
    if (end[strspn(end, " s")] || !(value > 0 && value <= MOST_SECONDS))
        argp_error(state, "%s cannot be '%s': use seconds, such as 0.5, above 0 and up to %g", name,
                   text, MOST_SECONDS);
    return value;
}

void cases_argument(struct argp_state *state, const char *path, struct case_list *cases) {
    char error[BLASMUX_TEXT_SIZE];
    if (!case_list_read(cases, path, error))
        argp_failure(state, EXIT_USAGE, 0, "%s", error);
}

void require_memory(struct argp_state *state, const struct case_list *cases, int copies) {
    char error[BLASMUX_TEXT_SIZE];
    if (!case_list_fits(cases, copies, error))
        argp_failure(state, EXIT_USAGE, 0, "%s", error);
}

FILE *create_file(const char *path) {
    FILE *file = fopen(path, "we");
    if (!file)
        err(EXIT_USAGE, "cannot write %s", path);
    return file;
}

void close_file(FILE *file, const char *path) {
    bool has_failed = ferror(file);
    if (fclose(file) != 0)
        err(EXIT_FAILURE, "cannot write %s", path);
    if (has_failed)
        errx(EXIT_FAILURE, "cannot write all of %s", path);
}

bool next_line(const char **text, char line[BLASMUX_TEXT_SIZE]) {
    *text += strspn(*text, "\n");
    int length = (int)strcspn(*text, "\n");
    snprintf(line, BLASMUX_TEXT_SIZE, "%.*s", length, *text);
    *text += length;
    return length > 0;
}

char *trim(char *text) {
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && strchr(" \t", end[-1]);)
        *--end = '\0';
    return text;
}
