/* A list of cases, and the file that holds one. */
#include "cli/workload/case_list.h"

#include "cli/workload/machine.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool case_list_add(struct case_list *list, const char *text, int64_t free_size,
                   char error[BLASMUX_TEXT_SIZE]) {
    struct workload_case item;
    if (!case_parse(text, free_size, &item, error))
        return false;
    list->items = reallocate(list->items, (list->count + 1) * sizeof item);
    list->items[list->count++] = item;
    return true;
}

static bool add_line(struct case_list *list, char *line, size_t length, char *error) {
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    if (strlen(line) != length)
        return refuse(error, "this is not plain text: save the file as UTF-8");
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    for (char *part = strsep(&line, "\r\n"); part; part = strsep(&line, "\r\n")) {
        part[strcspn(part, "#")] = '\0';
        if (part[strspn(part, " \t")] && !case_list_add(list, part, 0, error))
            return false;
    }
    return true;
}

bool case_list_read(struct case_list *list, const char *path, char error[BLASMUX_TEXT_SIZE]) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file)
        return refuse(error, "%s: %s", path, strerror(errno));
    char *line = NULL, cause[BLASMUX_TEXT_SIZE];
    size_t room = 0, number = 0, count_before = list->count;
    bool is_valid = true;
    for (ssize_t length; is_valid && (length = getline(&line, &room, file)) >= 0;) {
        number++;
        is_valid = add_line(list, line, (size_t)length, cause) ||
                   refuse(error, "%s, line %zu: %s", path, number, cause);
    }
    if (is_valid && ferror(file))
        is_valid = refuse(error, "%s: %s", path, strerror(errno));
    if (is_valid && list->count == count_before)
        is_valid = refuse(error, "%s has no cases: write lines such as 'dgemm 4096'", path);
    free(line);
    if (file != stdin)
        fclose(file);
    return is_valid;
}

int case_list_width(const struct case_list *list) {
    size_t width = 0;
    for (size_t i = 0; i < list->count; i++) {
        char text[CASE_TEXT_SIZE];
        case_format(&list->items[i], text);
        width = strlen(text) > width ? strlen(text) : width;
    }
    return (int)width;
}

bool case_list_fits(const struct case_list *list, int copies, char error[BLASMUX_TEXT_SIZE]) {
    double largest[OPERAND_COUNT] = {0}, available = available_memory();
    for (size_t i = 0; i < list->count; i++) {
        double bytes = 0;
        for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
            largest[operand] = fmax(largest[operand], case_operand_bytes(&list->items[i], operand));
            bytes += largest[operand] * copies;
        }
        if (bytes > available) {
            char text[CASE_TEXT_SIZE];
            case_format(&list->items[i], text);
            return refuse(error, "%s does not fit in memory: %.1f GiB are needed, %.1f available",
                          text, bytes / 0x1p30, available / 0x1p30);
        }
    }
    return true;
}
