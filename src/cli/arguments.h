/* What all commands and benchmark programs do alike with their arguments. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/workload/case_list.h"

#include <argp.h>
#include <stdint.h>
#include <stdio.h>

enum { EXIT_USAGE = 2 };

/* These end the program with a message and EXIT_USAGE if an argument is bad. */
void parse_arguments(const struct argp *parser, int count, char **arguments, void *input);
int64_t integer_argument(struct argp_state *state, const char *name, const char *text,
                         int64_t least, int64_t most);
double seconds_argument(struct argp_state *state, const char *name, const char *text);
void cases_argument(struct argp_state *state, const char *path, struct case_list *cases);
void require_memory(struct argp_state *state, const struct case_list *cases, int copies);
FILE *create_file(const char *path);

/* Ends the program with a message if anything written to the file was lost. */
void close_file(FILE *file, const char *path);

/* Copies the next line that is not empty, and steps past it. False if there is none. */
bool next_line(const char **text, char line[BLASMUX_TEXT_SIZE]);

/* Drops the spaces around a text, in place. */
char *trim(char *text);

#endif
