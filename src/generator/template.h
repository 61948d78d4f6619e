/* Copies a template, and replaces each line "@section@" with code derived from the routine table.
 */
#ifndef GENERATOR_TEMPLATE_H
#define GENERATOR_TEMPLATE_H

#include <stddef.h>

struct section {
    const char *line;
    void (*emit)(void);
};

/* The whole of a generator's main function. */
int fill_template(int argc, char **argv, const struct section *sections, size_t count);

#endif
