/* A list of cases, and the file that holds one. */
#ifndef CLI_WORKLOAD_CASE_LIST_H
#define CLI_WORKLOAD_CASE_LIST_H

#include "cli/workload/case.h"

struct case_list {
    struct workload_case *items; /* the caller frees it */
    size_t count;
};

/* Appends what case_parse makes of the text. */
bool case_list_add(struct case_list *list, const char *text, int64_t free_size,
                   char error[BLASMUX_TEXT_SIZE]);

/* Appends a file's cases: one to a line, with comments from '#'. "-" is standard input. */
bool case_list_read(struct case_list *list, const char *path, char error[BLASMUX_TEXT_SIZE]);

/* The length of the longest case as text. */
int case_list_width(const struct case_list *list);

/* Whether memory has room for `copies` sets of operands that go through the whole list. */
bool case_list_fits(const struct case_list *list, int copies, char error[BLASMUX_TEXT_SIZE]);

#endif
