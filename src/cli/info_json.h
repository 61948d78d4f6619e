/* What `blasmux info` prints, as JSON. */
#ifndef CLI_INFO_JSON_H
#define CLI_INFO_JSON_H

#include <blasmux.h>

void print_backends_as_json(void);
void print_explanation_as_json(const char *label, const blasmux_explanation *explanation);

#endif
